"""The batch in polars, as a chain of filters for each query. Prints each answer's ID."""

import sys
from pathlib import Path

import polars as pl

if __name__ == "__main__":
    sheet = pl.read_csv(sys.argv[1])
    for line in Path(sys.argv[2]).read_text().splitlines():
        projects = line.split(",")
        left = sheet.select("id", *projects)
        for project in projects:
            left = left.filter(pl.col(project) == pl.col(project).min())
        print(left["id"][0])
