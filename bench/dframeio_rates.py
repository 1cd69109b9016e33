"""Reads a list of filters as JSON, and writes how many a second dframeio translates to each of its targets."""

import json
import sys
import time

import filter as dframeio_filter

texts = json.load(sys.stdin)


def rate_of(translate):
    translate(texts[0])
    start = time.perf_counter()
    for text in texts[1:]:
        translate(text)
    return (len(texts) - 1) / (time.perf_counter() - start)


json.dump(
    {
        "toPrefixNotation": rate_of(dframeio_filter.to_prefix_notation),
        "toPyarrowDnf": rate_of(dframeio_filter.to_pyarrow_dnf),
        "toPsql": rate_of(dframeio_filter.to_psql),
    },
    sys.stdout,
)
