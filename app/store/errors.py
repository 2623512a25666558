"""What the store raises, besides `InputError`. Each text is meant for the user."""


class StoreError(Exception):
    """The base of the others."""


class UnavailableError(StoreError):
    """The database is down, full, mid-change or of a later format. Asking again may work."""


class NotFoundError(StoreError):
    """There is no such run, project or job."""


class ConflictError(StoreError):
    """The change contradicts what is stored."""
