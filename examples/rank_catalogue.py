"""Ranks a shop's catalogue for a customer who has a blazer and a conference to go to.

pip install "gql[httpx]"
python examples/rank_catalogue.py http://127.0.0.1:8000/graphql
"""

import os
import sys

from gql import Client, gql
from gql.transport.httpx import HTTPXTransport

CATALOGUE = {
    "sku-1": "Olive chinos",
    "sku-2": "Red running shorts",
    "sku-3": "White oxford shirt",
    "sku-4": "Yellow tank top",
    "sku-5": "Brown leather loafers",
    "sku-6": "Grey blazer",
    "sku-7": "Voucher",
}
RANK = """
query ($wearing: [StyleInput!]!, $items: [Item!], $first: Int!) {
  completeOutfit(wearing: $wearing, items: $items, first: $first, occasion: "conference", among: {gender: MALE}) {
    suggestions { itemId fit { score reasons { text } } }
    unresolved { itemId message }
    excluded { itemId message }
  }
}
"""


def main(address: str = "http://127.0.0.1:8000/graphql") -> None:
    token = os.environ.get("FKG_TOKEN")
    transport = HTTPXTransport(address, headers={"Authorization": f"Bearer {token}"} if token else None)
    client = Client(transport=transport, fetch_schema_from_transport=True)
    request = gql(RANK)
    request.variable_values = {
        "wearing": [{"category": "blazer", "attributes": [{"dimension": "color", "value": "navy"}]}],
        "items": [{"id": sku, "text": title} for sku, title in CATALOGUE.items()],
        "first": len(CATALOGUE),
    }
    completion = client.execute(request)["completeOutfit"]
    for suggestion in completion["suggestions"]:
        print(f"{suggestion['fit']['score']:+.2f} {CATALOGUE[suggestion['itemId']]}")
        for reason in suggestion["fit"]["reasons"][:1]:
            print(f"      {reason['text']}")
    for item in completion["excluded"] + completion["unresolved"]:
        print(f"      {CATALOGUE[item['itemId']]}: {item['message']}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
