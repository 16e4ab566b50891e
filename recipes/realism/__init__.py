"""P6's discriminator: weights/realism.safetensors."""
