"""Convert a Transformers folder to CTranslate2 int8. `pretrained` runs this as a process."""

import shutil
import sys
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer

_LONGEST_REASON = 300


def convert(source: Path, target: Path) -> None:
    TransformersConverter(str(source)).convert(str(target), quantization="int8", force=True)
    if (source / "tokenizer.json").is_file():
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    else:
        AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:  # the parent shows the reason, without a traceback
        print(str(error)[:_LONGEST_REASON])
        sys.exit(1)
