"""Whether a JSON value has a type of Elasticsearch's specification.

The specification's own model is described in elastic/elasticsearch-specification, in
compiler/src/model/metamodel.ts. This is stricter in one way: where a plugin could add a query or
a field type, only the listed ones pass.
"""

BUILT_IN = {"string": (str,), "boolean": (bool,), "number": (int, float), "null": (type(None),)}
WHOLE_NUMBERS = {("_types", each) for each in ("byte", "short", "integer", "long", "uint", "ulong")}
OPEN_BEHAVIOURS = ("AdditionalProperty", "AdditionalProperties")
ANYTHING = {"kind": "user_defined_value"}


class ViolationError(Exception):
    def __init__(self, where, what):
        super().__init__(f"{'.'.join(map(str, where))} {what}")
        self.depth = len(where)


def key_of(name):
    return name["namespace"], name["name"]


def require(holds, where, what):
    if not holds:
        raise ViolationError(where, what)


def bound(kind, generics):
    """The type with its type variables replaced."""
    if not generics or not isinstance(kind, dict | list):
        return kind
    if isinstance(kind, list):
        return [bound(each, generics) for each in kind]
    if kind.get("kind") == "instance_of" and key_of(kind["type"]) in generics:
        return generics[key_of(kind["type"])]
    return {key: bound(each, generics) for key, each in kind.items()}


def by_name(properties):
    return {name: each for each in properties for name in (each["name"], *each.get("aliases", ()))}


class Types:
    def __init__(self, definitions):
        self.definitions = {key_of(each["name"]): each for each in definitions}

    def resolve(self, reference):
        definition = self.definitions[key_of(reference["type"])]
        given = iter(reference.get("generics", ()))
        variables = definition.get("generics", ())
        return bound(definition, {key_of(each): next(given, ANYTHING) for each in variables})

    def lineage(self, definition):
        parent = definition.get("inherits")
        return [definition, *(self.lineage(self.resolve(parent)) if parent else ())]

    def check(self, value, kind, where):
        """Raises ViolationError at the first thing that is wrong."""
        match kind["kind"]:
            case "instance_of":
                self._check_named(value, kind, where)
            case "literal_value":
                require(value == kind["value"], where, f"must be {kind['value']!r}")
            case "array_of":
                require(isinstance(value, list), where, "must be a list")
                for number, each in enumerate(value):
                    self.check(each, kind["value"], (*where, number))
            case "dictionary_of":
                require(isinstance(value, dict), where, "must be an object")
                require(len(value) == 1 or not kind["singleKey"], where, "must have one key")
                for key, each in value.items():
                    self.check(each, kind["value"], (*where, key))
            case "union_of":
                self._check_union(value, kind["items"], where)
            case other:
                assert other == ANYTHING["kind"], other

    def _check_union(self, value, kinds, where):
        violations = []
        for each in kinds:
            try:
                return self.check(value, each, where)
            except ViolationError as violation:
                violations.append(violation)
        raise max(violations, key=lambda each: each.depth)

    def _check_named(self, value, reference, where):
        namespace, name = key = key_of(reference["type"])
        if namespace == "_builtins":
            return require(type(value) in BUILT_IN[name], where, f"must be a {name}")
        if key in WHOLE_NUMBERS:
            return require(type(value) is int, where, "must be a whole number")
        definition = self.resolve(reference)
        if definition["kind"] == "enum":
            # A few enums have the members true and false.
            word = str(value).lower() if isinstance(value, bool) else value
            is_member = word in [*by_name(definition["members"])]
            is_free = definition.get("isOpen") and isinstance(word, str)
            return require(is_member or is_free, where, f"is no {name}")
        if definition["kind"] == "interface":
            return self.check_object(value, definition, where)
        if definition.get("variants", {}).get("kind") == "internal_tag":
            return self._check_tagged(value, definition, where)
        return self.check(value, definition["type"], where)

    def _check_tagged(self, value, alias, where):
        require(isinstance(value, dict), where, "must be an object")
        tag = alias["variants"]["tag"]
        chosen = value.get(tag, alias["variants"].get("defaultTag"))
        for each in alias["type"].get("items", [alias["type"]]):
            variant = self.resolve(each)
            if self._properties(variant)[tag]["type"].get("value") == chosen:
                return self.check_object(value | {tag: chosen}, variant, where)
        raise ViolationError((*where, tag), f"is no {alias['name']['name']}")

    def _properties(self, definition):
        lineage = reversed(self.lineage(definition))
        return by_name(each for kind in lineage for each in kind.get("properties", ()))

    def check_object(self, value, definition, where):
        properties = self._properties(definition)
        if not isinstance(value, dict) and (shortcut := definition.get("shortcutProperty")):
            return self.check(value, properties[shortcut]["type"], where)
        require(isinstance(value, dict), where, "must be an object")
        behaviours = {
            each["type"]["name"]: each["generics"][1]
            for kind in self.lineage(definition)
            for each in kind.get("behaviors", ())
            if each["type"]["name"] in OPEN_BEHAVIOURS
        }
        others = [key for key in value if key not in properties]
        for key, each in value.items():
            require(key in properties or behaviours, (*where, key), "is an unknown field")
            kind = properties[key]["type"] if key in properties else next(iter(behaviours.values()))
            self.check(each, kind, (*where, key))
        if "AdditionalProperty" in behaviours:
            require(len(others) <= 1, where, f"names several fields: {', '.join(others)}")
        given = {properties[key]["name"] for key in value if key in properties}
        for each in properties.values():
            require(each["name"] in given or not each["required"], where, f"lacks {each['name']}")
        if definition.get("variants", {}).get("kind") == "container":
            own = {
                each["name"] for each in definition["properties"] if "containerProperty" not in each
            }
            variants = sorted(given & own) + others
            require(len(variants) <= 1, where, f"holds several variants: {', '.join(variants)}")
            # A function of function_score may be a weight alone, which the specification notes.
            require(variants or "esQuirk" in definition, where, "holds no variant")
        return None
