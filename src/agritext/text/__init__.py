"""Language: normalising, words, sentences, lexicons, masking."""
