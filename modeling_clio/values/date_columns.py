"""A corpus whose dates such as 06/03/2024 become YYYY-MM-DD, where their column or `date_order` settles them."""

from contextlib import suppress
from functools import cached_property, partial
from itertools import groupby
from typing import Any, cast

from ..errors import InputError
from ..formats.inputs.corpus import Corpus, Entry, open_corpus
from ..formats.inputs.items import Item, find_name
from ..formats.inputs.seen_ids import SeenIds
from .dates import order_of_column, settled_date


class _DatedCorpus(Corpus):
    def _check(self, item: Item, position: int, seen: SeenIds) -> Entry | InputError:
        entry = super()._check(item, position, seen)
        if isinstance(entry, Entry):
            fields = cast(dict[str, Any], entry.document)
            if day := settled_date(
                fields.get("date"), lambda: self._orders.get(_table(item)) or self.options.date_order
            ):
                fields["date"] = day
        return entry

    @cached_property
    def _orders(self) -> dict[str, str | None]:
        """Of each file or sheet, from one more pass over the input."""
        orders, column = {}, self.options.date_column or "date"
        with suppress(InputError):  # The pass that asked will meet it too.
            for table, items in groupby((item for item in self._items() if isinstance(item, Item)), _table):
                orders[table] = order_of_column(item.fields.get(find_name(item.fields, column) or "") for item in items)
        return orders


def _table(item: Item) -> str:
    return item.file or item.path


open_dated_corpus = partial(open_corpus, kind=_DatedCorpus)
