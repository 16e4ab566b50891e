"""Stable Diffusion's three architectures, tiny and with random weights, saved as a user's checkpoint is."""

import pytest


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """From a kind (sd15, sd2, sdxl) to its folder."""
    made = {}

    def folder(kind):
        if kind not in made:
            made[kind] = tmp_path_factory.mktemp(kind)
            _pipeline(kind).save_pretrained(made[kind])
        return made[kind]

    return folder


def _pipeline(kind):
    import diffusers
    import torch
    import transformers

    torch.manual_seed(0)
    attending = {"sdxl": (False, True, True)}.get(kind, (True, True, False))
    extra = {
        "sd15": {},
        "sd2": {"use_linear_projection": True},
        "sdxl": {
            "use_linear_projection": True,
            "cross_attention_dim": 32,
            "transformer_layers_per_block": (1, 2, 1),
            "addition_embed_type": "text_time",
            "addition_time_embed_dim": 4,
            "projection_class_embeddings_input_dim": 6 * 4 + 16,
        },
    }[kind]
    unet = diffusers.UNet2DConditionModel(
        sample_size=8,
        block_out_channels=(8, 16, 16),
        layers_per_block=1,
        norm_num_groups=2,
        attention_head_dim=2,
        down_block_types=["CrossAttnDownBlock2D" if each else "DownBlock2D" for each in attending],
        up_block_types=["CrossAttnUpBlock2D" if each else "UpBlock2D" for each in reversed(attending)],
        **{"cross_attention_dim": 16} | extra,
    )
    vae = diffusers.AutoencoderKL(
        block_out_channels=(4, 4, 4),
        norm_num_groups=2,
        down_block_types=["DownEncoderBlock2D"] * 3,
        up_block_types=["UpDecoderBlock2D"] * 3,
    )
    letters = [each + end for each in "abcdefghijklmnopqrstuvwxyz" for end in ("", "</w>")]
    vocabulary = {each: index for index, each in enumerate(["<|startoftext|>", "<|endoftext|>", *letters])}
    tokenizer = transformers.CLIPTokenizer(vocab=vocabulary, merges=[], model_max_length=77)
    text = transformers.CLIPTextConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        intermediate_size=16,
        projection_dim=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        bos_token_id=0,
        eos_token_id=1,
    )
    noise = {"beta_start": 0.00085, "beta_end": 0.012, "beta_schedule": "scaled_linear", "steps_offset": 1}
    parts = {
        "unet": unet,
        "vae": vae,
        "tokenizer": tokenizer,
        "text_encoder": transformers.CLIPTextModel(text),
    }
    if kind == "sdxl":
        second = {"tokenizer_2": tokenizer, "text_encoder_2": transformers.CLIPTextModelWithProjection(text)}
        return diffusers.StableDiffusionXLPipeline(
            **parts, **second, scheduler=diffusers.EulerDiscreteScheduler(**noise)
        )
    if kind == "sd2":
        scheduler = diffusers.DDIMScheduler(**noise, clip_sample=False, prediction_type="v_prediction")
    else:
        scheduler = diffusers.PNDMScheduler(**noise, skip_prk_steps=True)
    unchecked = {"safety_checker": None, "feature_extractor": None, "requires_safety_checker": False}
    return diffusers.StableDiffusionPipeline(**parts, **unchecked, scheduler=scheduler)
