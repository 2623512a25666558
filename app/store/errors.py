"""What the store raises, besides `InputError`. Each text is meant for the user."""


class StoreError(Exception):
    """The base of the others."""


class UnavailableError(StoreError):
    """The database is down, full or of a later format. The same request may work later."""


class NotFoundError(StoreError):
    """There is no such run, project or job."""


class ConflictError(StoreError):
    """The change contradicts what is stored."""
