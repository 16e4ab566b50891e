"""The errors that a user can act on."""


class VedutaError(Exception):
    """Something could not be done. The message is for the user: the cause, and what to do."""


class NotFoundError(VedutaError):
    """A library, photo, entity or style that was asked for does not exist."""


class ModelError(VedutaError):
    """A pretrained model cannot be had. It stops a whole batch, since every input would fail alike."""


class NameTakenError(VedutaError):
    """Something new would replace its namesake, and that was not asked for."""


class OutdatedError(VedutaError):
    """Saving would overwrite what someone else has saved meanwhile."""
