"""The sky matte and the regions: weights/sky.safetensors."""
