"""Reads a list of filters as JSON, and writes dframeio's translations of each, with null for those it refuses."""

import json
import sys

import filter as dframeio_filter


def tuples_of(text):
    try:
        return dframeio_filter.to_pyarrow_dnf(text)
    except ValueError:
        return None


json.dump(
    [
        {
            "prefix": dframeio_filter.to_prefix_notation(text),
            "psql": dframeio_filter.to_psql(text),
            "dnf": tuples_of(text),
        }
        for text in json.load(sys.stdin)
    ],
    sys.stdout,
    default=sorted,
)
