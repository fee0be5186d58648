"""The words that set a text apart from the language at large, by TF-IDF."""

from collections.abc import Container, Mapping

from corpusmill.profile.lexicon import STOP_WORDS, inverse_frequencies, part_of_speech

_UNLISTED_IDF = 11.95  # the median of jieba's table
_ENGLISH_IDF = 7.0  # that of a common Chinese noun: the table has no English
_TOPIC_TAGS = ("n", "vn", "j", "l")


def keyword_weights(
    words: Mapping[str, int], own_words: tuple[str, ...], stop_words: Container[str]
) -> dict[str, float]:
    """The IDF of each word that can name a topic."""
    idf = inverse_frequencies(words)
    return {
        word: idf.get(word, _ENGLISH_IDF if word.isascii() else _UNLISTED_IDF)
        for word in words
        if len(word) > 1
        and word not in stop_words
        and word not in STOP_WORDS
        and part_of_speech(word, own_words).startswith(_TOPIC_TAGS)
    }


def top_keywords(words: Mapping[str, int], weights: Mapping[str, float], limit: int) -> list[dict[str, object]]:
    total = sum(words.values())
    scores = [(count * weights[word] / total, word) for word, count in words.items() if word in weights]
    best = sorted(scores, key=lambda pair: (-pair[0], pair[1]))[:limit]
    return [{"word": word, "count": words[word], "weight": score} for score, word in best]
