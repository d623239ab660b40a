"""Convert a Transformers folder to CTranslate2 int8. `pretrained` runs this as a process."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer

_LONGEST_REASON = 300


class _Converter(TransformersConverter):  # type: ignore[misc]
    def load_model(self, *arguments: Any, **options: Any) -> Any:
        """CTranslate2 reads a setting that only the older BART configs have."""
        model = super().load_model(*arguments, **options)
        if model.config.model_type == "bart":
            model.config.normalize_before = False
        return model


def convert(source: Path, target: Path) -> None:
    _Converter(str(source)).convert(str(target), quantization="int8", force=True)
    if (source / "tokenizer.json").is_file():
        shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    else:
        AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))


def converted_files(model: Any, tokenizer: Any) -> dict[str, bytes]:
    """The CTranslate2 files of a Transformers model that is in memory."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source"), Path(folder, "target")
        model.save_pretrained(source)
        tokenizer.save_pretrained(source)
        convert(source, target)
        return {path.name: path.read_bytes() for path in sorted(target.iterdir())}


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), Path(sys.argv[2]))
    except Exception as error:  # the parent shows the reason, without a traceback
        print(str(error)[:_LONGEST_REASON])
        sys.exit(1)
