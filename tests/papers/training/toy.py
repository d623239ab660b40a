"""Made-up papers whose titles can be learnt in seconds, and networks small enough for them."""

import random
from dataclasses import replace

import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from agritext.papers.record import Paper
from agritext.papers.titles.training.settings import PRESETS, Pretrained

ENGLISH_PRESETS = ["finetune", "lstm", "paper"]
INPUTS = ["mulch", "lime", "compost", "shade", "zinc", "biochar", "drainage", "pruning"]
CROPS = ["sorghum", "barley", "cassava", "millet", "lentil", "potato", "oat", "cowpea"]
CHINESE_INPUTS = ["氮肥", "灌溉", "密度", "温度", "光照", "地膜"]
CHINESE_CROPS = ["水稻", "小麦", "玉米", "大豆", "棉花", "花生"]


def english(treatment, crop, line):
    return Paper(
        id=line,
        title=f"Effect of {treatment} on the yield of {crop} line {line} in dry soil",
        abstract=f"We tested {treatment} on {crop} line {line} in dry soil. "
        f"Its effect on the yield of {crop} was large. Farmers may gain.",
    )


def chinese(treatment, crop, line):
    return Paper(
        id=line,
        title=f"{treatment}对{crop}品种{line}产量的影响",
        abstract=f"试验研究了{treatment}对{crop}品种{line}的影响。结果表明{crop}产量提高。",
    )


def corpus(count, make=english):
    draw = random.Random(0)
    choices = (INPUTS, CROPS) if make is english else (CHINESE_INPUTS, CHINESE_CROPS)
    return [make(*map(draw.choice, choices), f"Kq{number}") for number in range(count)]


def small(preset, **changes):
    widths = ("embedding", "encoder_width", "decoder_width", "attention_width", "output_width")
    sizes = dict.fromkeys(widths, 24) | {"fewest_title_tokens": 3, "most_title_tokens": 16}
    network = replace(PRESETS[preset].network, **sizes | changes)
    if preset == "paper":
        return replace(PRESETS[preset], network=replace(network, layers=2, softmax_samples=50))
    return replace(PRESETS[preset], network=network, rate=0.02, batch_size=16)


def small_finetune(base, rate=0.07):
    return replace(PRESETS["finetune"], network=Pretrained(str(base)), rate=rate)


def write_bert(folder):
    """Untrained, with the toy papers' characters."""
    texts = "".join(f"{paper.title}{paper.abstract}".lower() for paper in corpus(40, chinese))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(set(texts))]
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=3, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={t: n for n, t in enumerate(tokens)}).save_pretrained(folder)
    return folder


def write_bart(folder):
    """Untrained, with whole words for the toy papers and bytes for the rest."""
    texts = [f"{paper.title} {paper.abstract}" for paper in corpus(40)]
    pieces = ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    pieces.train_from_iterator(texts, 480, special_tokens=special, show_progress=False)
    folder.mkdir(exist_ok=True)
    pieces.save_model(str(folder))
    config = transformers.BartConfig(
        vocab_size=pieces.get_vocab_size(),
        d_model=32,
        max_position_embeddings=300,
        init_std=0.15,
        dropout=0,
        **dict.fromkeys(("encoder_layers", "decoder_layers"), 1),
        **dict.fromkeys(("encoder_ffn_dim", "decoder_ffn_dim"), 64),
        **dict.fromkeys(("encoder_attention_heads", "decoder_attention_heads"), 2),
    )
    torch.manual_seed(0)
    transformers.BartForConditionalGeneration(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(folder).save_pretrained(folder)
    return folder
