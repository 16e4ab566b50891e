"""The default models, against which the shipped weights were trained, and their input sizes."""

SIGLIP_MODEL = "google/siglip2-base-patch16-224"
DINO_MODEL = "facebook/dinov2-small"

SIDE = 224  # of the square that the encoders look at
TOKENS = 64  # SigLIP's text length
