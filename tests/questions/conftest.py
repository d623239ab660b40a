import json

import pytest


@pytest.fixture
def check_saved(tmp_path, python):
    """A new process gets the same scores from the saved model, `without` these modules."""

    def check(model, questions, without):
        model.save(tmp_path / "model")
        script = (
            "import json, sys; from agritext import QuestionClassifier as Q\n"
            "print(json.dumps(Q.load(sys.argv[1]).predict_proba(sys.argv[2:]).tolist()))\n"
            f"assert not {set(without)} & set(sys.modules)"
        )
        loaded = json.loads(python("-c", script, tmp_path / "model", *questions))
        assert loaded == pytest.approx(model.predict_proba(questions), abs=1e-5)

    return check
