"""Which of a file's columns hold which of our fields. No other column is ever read."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache

from indexer.errors import InputError
from indexer.fields import PARSERS
from indexer.sources.formats.headings import column_key, match_columns
from indexer.sources.rows.column_option import FIELDS, by_field
from indexer.sources.rows.dialects import PLAIN, Dialect
from indexer.sources.rows.extra import check_extra_count
from indexer.sources.rows.features import KNOWN, feature_columns_in
from indexer.sources.rows.layout import Layout, Role, place_fields_of
from indexer.sources.rows.personal import maybe_personal
from indexer.sources.usual_names import ANYONES_NAME, IN_PLACES, IN_REVIEWS

_READING_HINT = re.compile(r"(.+)/(dmy|mdy|[1-9]\d{0,2})")


class ColumnChoices:
    """The usual names, overruled by the user's own `{our field: their column}`."""

    def __init__(
        self, chosen: Mapping[str, str] | None = None, usual: Mapping[str, str] | None = None
    ) -> None:
        """`usual` are the choices for a data set's earlier files, which these may not have."""
        self._hints: dict[str, str] = {}
        self._chosen: dict[str, str] = {}
        self._found: set[str] = set()
        self._required = by_field(chosen)
        for field, column in {**(usual or {}), **self._required}.items():
            if field in ("date", "rating", "stars") and (hinted := _READING_HINT.fullmatch(column)):
                column, self._hints[field] = hinted.groups()
            self._chosen[field] = column
        # Layouts are cached by the columns that could matter, since JSON may vary in the rest.
        self._known_keys = {key for keys in IN_REVIEWS.values() for key in keys}
        self._known_keys.update(map(column_key, self._chosen.values()))
        self._known_keys.add(column_key(KNOWN))
        # What a provider's record has under these paths is read beside its usual fields.
        self.chosen_members = {
            field: column for field, column in self._chosen.items() if "." in field and column
        }
        self._known_keys.update(map(column_key, self.chosen_members))
        check_extra_count([field for field in self.chosen_members if field.startswith("extra.")])
        self.hides_features = self._chosen.get("features") == ""
        self._layout_of_known = lru_cache(4096)(self._lay_out)

    @property
    def names_both_coordinates(self) -> bool:
        return "lat" in self._required and "lon" in self._required

    @property
    def chosen_columns(self) -> list[str]:
        return list(self._chosen.values())

    def layout(
        self,
        names: Sequence[str],
        role: Role,
        dialect: Dialect = PLAIN,
        *,
        is_providers: bool = False,
    ) -> Layout:
        """A provider's rows already have our names: the user may leave fields out, no more."""
        if not is_providers:
            unread = self._personal(names, role, dialect)
            names = [name for name in names if name not in unread]
        if dialect is not PLAIN:
            return self._lay_out(tuple(names), role, is_providers, dialect)
        flags = feature_columns_in(names, ()).values()
        known = (name for name in names if column_key(name) in self._known_keys or name in flags)
        return self._layout_of_known(tuple(known), role, is_providers)

    def _personal(self, names: Sequence[str], role: Role, dialect: Dialect) -> set[str]:
        keys = set(map(column_key, names))
        has_text = bool(self._chosen.get("text")) or not keys.isdisjoint(IN_REVIEWS["text"])
        vouched = " ".join(dialect.spellings.values()).split()
        vouched += map(column_key, self._chosen.values())
        doubtful = maybe_personal(names, has_reviews=role != "places" or has_text)
        return {name for name in doubtful if column_key(name) not in vouched}

    def _lay_out(
        self, names: tuple[str, ...], role: Role, is_providers: bool, dialect: Dialect = PLAIN
    ) -> Layout:
        """The user's choices go first, then the usual names, then what the dialect works out."""
        chosen = self._chosen_in(names, is_providers)
        self._found.update(chosen)
        rest = [name for name in names if name not in (*chosen.values(), *dialect.misleading)]
        usual = IN_PLACES if role == "places" else IN_REVIEWS
        found = self._usual_columns(rest, usual, chosen, dialect)
        if role == "places" and ("text" in found or "text" in chosen):
            found = self._usual_columns(rest, usual | {"name": IN_REVIEWS["name"]}, chosen, dialect)
        derived = {
            field: each
            for field, each in dialect.derived.items()
            if each.columns and self._is_open(field, chosen)
        }
        # Beside a review, "Vegetarian" may be said of the reviewer.
        if role == "places" and "text" not in found | chosen and not dialect.provider:
            taken = {*found.values(), *(name for d in derived.values() for name in d.columns)}
            flags = feature_columns_in(rest, taken)
            found |= {field: flags[field] for field in flags if self._is_open(field, chosen)}
        if self.hides_features:
            chosen, found = _without_features(chosen), _without_features(found)
            derived.pop(KNOWN, None)
        stand_ins = {
            field: each.columns[0] for field, each in derived.items() if field not in found
        }
        columns = chosen | found | stand_ins
        hinted = {chosen[field]: hint for field, hint in self._hints.items() if field in chosen}
        _settle_shared_names(columns, role, chosen)
        return Layout(
            columns,
            hints={field: hinted[column] for field, column in columns.items() if column in hinted},
            nested=tuple(field for field in ("reviews", "tips") if field in columns),
            place_fields=place_fields_of(tuple(columns)),
            may_name_people=role == "reviews"
            and "name" not in chosen
            and "text" in columns
            and ("place_id" not in columns or "lat" in columns or "position" in columns)
            and column_key(columns.get("name", "")) in ANYONES_NAME,
            provider="" if chosen.keys() & {"id", "place_id"} else dialect.provider,
            found={field: column for field, column in columns.items() if field not in stand_ins},
            derived=derived,
            members=tuple(field for field in columns if "." in field),
            parsed=tuple(field for field in PARSERS if field in columns),
        )

    def _chosen_in(self, names: Sequence[str], is_providers: bool) -> dict[str, str]:
        if is_providers:
            return {field: field for field in (*self.chosen_members, KNOWN) if field in names}
        given = {field: column for field, column in self._chosen.items() if column}
        alike = match_columns(names, {field: [column_key(given[field])] for field in given})
        return alike | {field: column for field, column in given.items() if column in names}

    def _usual_columns(
        self,
        names: Sequence[str],
        usual: Mapping[str, Sequence[str]],
        chosen: Container[str],
        dialect: Dialect,
    ) -> dict[str, str]:
        spellings = {
            field: [*dialect.spellings.get(field, "").split(), *usual[field]]
            for field in usual
            if self._is_open(field, chosen)
        }
        return match_columns(names, spellings)

    def _is_open(self, field: str, chosen: Container[str]) -> bool:
        """Whether the user has neither given the field a column nor left it out."""
        return field not in chosen and self._chosen.get(field) != ""

    def unread_comments(self, names: Sequence[str], label: str) -> str | None:
        """In a table of places, a column that may hold reviews, or just as well private notes.

        Raises InputError if it leaves open whether the rows' names are of places or of people.
        """
        ours, as_reviews = self.layout(names, "places"), self.layout(names, "reviews")
        comments = as_reviews.columns.get("text")
        if not comments or "text" in ours.columns or ours.missing("places"):
            return None
        name, other = ours.columns["name"], as_reviews.columns["name"]
        if name != other and column_key(other) != "shop":  # which is a map's word for a category
            raise InputError(
                f"In {label}, either “{name}” or “{other}” could name the place; say which with "
                f'--column "name={other}", and add --column "text={comments}" if it holds reviews.'
            )
        return comments

    def header_score(self, role: Role) -> Callable[[Sequence[str]], int]:
        """Counts known columns, and counts for much more a row that has all the needed ones."""

        def score(names: Sequence[str]) -> int:
            layout = self.layout(names, role)
            return len(layout.columns) + (0 if layout.missing(role) else 2 * len(FIELDS))

        return score

    def check_all_found(self) -> None:
        for field, column in self._chosen.items():
            if column and field in self._required and field not in self._found:
                raise InputError(
                    f"No file has the column “{column}” that --column gives for {field}."
                )


def _without_features(columns: dict[str, str]) -> dict[str, str]:
    hidden = ("features", "lacks", KNOWN)
    return {field: name for field, name in columns.items() if field.split(".")[0] not in hidden}


def _settle_shared_names(columns: dict[str, str], role: Role, chosen: Container[str]) -> None:
    """An "id", a "rating" or "stars" may be the place's or the review's; the row's rest tells."""
    has_nested = "reviews" in columns or "tips" in columns
    is_review = "text" in columns or role == "nested" or (role == "reviews" and not has_nested)
    rating = columns.get("rating", "")
    if not is_review and not rating and "stars" in columns:
        columns["rating"] = columns.pop("stars")
    is_reviews_own = column_key(rating) == "rating" or (role != "places" and "rating" in chosen)
    if is_review and is_reviews_own and "stars" not in columns:
        columns["stars"] = columns.pop("rating")
    if "id" not in columns:
        return
    if is_review and (role != "places" or "place_id" in columns):
        columns.setdefault("review_id", columns.pop("id"))
    elif "place_id" not in columns or "id" in chosen:
        columns["place_id"] = columns["id"]
