"""Works out a style's share in each year from an export, with pandas. The numbers are those of the API's `trend`.

python examples/share_by_year.py knowledge pants silhouette=wide_leg
"""

import sys
from pathlib import Path

import pandas as pd


def share_by_year(folder: Path, category: str, attributes: dict[str, str]) -> pd.DataFrame:
    looks = pd.read_parquet(folder / "looks.parquet").set_index("look")
    triplets = pd.read_parquet(folder / "triplets.parquet")
    # A look has at most one garment of a category.
    garments = triplets[triplets["category"] == category].set_index("look")
    if garments.empty:
        sys.exit(f"No look wears the category {category!r}.")
    values = garments[list(attributes)]

    flags = pd.DataFrame(
        {
            "shown": looks[f"shows_{garments['region'].iloc[0]}"],
            "wearing": looks.index.isin(garments.index),
            "known": looks.index.isin(values.dropna().index),
            "count": looks.index.isin(values[(values == list(attributes.values())).all(axis=1)].index),
        }
    )
    years = flags.groupby(pd.to_datetime(looks["day"]).dt.year.astype("Int64").rename("year")).sum()
    # The looks on which it could have been seen: those that show the region, less the part whose values are unknown.
    years["total"] = (years["shown"] * years["known"] // years["wearing"]).fillna(years["shown"]).astype(int)
    years["share"] = years["count"] / years["total"]
    return years.loc[years["total"] > 0, ["count", "total", "share"]]


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    folder, category, *pairs = sys.argv[1:]
    print(share_by_year(Path(folder), category, dict(pair.split("=") for pair in pairs)).to_csv(), end="")
