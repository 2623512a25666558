"""The benchtable service and its commands. Internal, apart from `app.asgi:app`."""
