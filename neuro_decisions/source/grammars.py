"""The kinds of tree-sitter node that define something, in each language."""

from typing import NamedTuple

FUNCTION = "function"
TYPE = "type"
VALUE = "value"  # a constant, variable or field; inside a function it defines nothing
SCOPE = "scope"  # a namespace: it qualifies the names inside it
LONGEST_NAME = 500  # characters; it is repeated in the name of all that it holds
DEEPEST = 12  # definitions inside definitions

Found = tuple[str, str, int, int]  # a name, one of those kinds, and where its text starts and ends


class Grammar(NamedTuple):
    kinds: dict[str, str]
    wrappers: frozenset[str]  # parents that are part of their one definition: `export`, decorators


def _grammar(
    function: str, type: str = "", value: str = "", scope: str = "", wrappers: str = ""
) -> Grammar:
    listed = {FUNCTION: function, TYPE: type, VALUE: value, SCOPE: scope}
    kinds = {node: kind for kind, nodes in listed.items() for node in nodes.split()}
    return Grammar(kinds, frozenset(wrappers.split()))


_JS_FUNCTIONS = "function_declaration generator_function_declaration method_definition"
_JS_VALUES = "variable_declarator assignment_expression pair"
_JS_WRAPPERS = "export_statement lexical_declaration variable_declaration"
_TYPESCRIPT = _grammar(
    f"{_JS_FUNCTIONS} function_signature method_signature abstract_method_signature",
    "class_declaration abstract_class_declaration interface_declaration type_alias_declaration "
    "enum_declaration",
    f"{_JS_VALUES} public_field_definition property_signature enum_assignment",
    "internal_module",
    _JS_WRAPPERS,
)
_C_FUNCTIONS = "function_definition preproc_function_def"
_C_TYPES = "struct_specifier union_specifier enum_specifier type_definition"
_C_VALUES = "declaration field_declaration preproc_def enumerator"
_JVM_TYPES = "class_declaration interface_declaration enum_declaration record_declaration"

GRAMMARS = {
    "bash": _grammar("function_definition", value="variable_assignment"),
    "c": _grammar(_C_FUNCTIONS, _C_TYPES, _C_VALUES),
    "cpp": _grammar(
        _C_FUNCTIONS,
        f"{_C_TYPES} class_specifier alias_declaration",
        _C_VALUES,
        "namespace_definition",
        "template_declaration",
    ),
    "csharp": _grammar(
        "method_declaration constructor_declaration local_function_statement property_declaration",
        f"{_JVM_TYPES} struct_declaration delegate_declaration",
        "variable_declarator enum_member_declaration",
        "namespace_declaration",
        "variable_declaration field_declaration",
    ),
    "go": _grammar(
        "function_declaration method_declaration method_elem",
        "type_spec type_alias",
        "const_spec var_spec field_declaration",
    ),
    "java": _grammar(
        "method_declaration constructor_declaration",
        f"{_JVM_TYPES} annotation_type_declaration",
        "variable_declarator enum_constant",
        wrappers="field_declaration constant_declaration",
    ),
    "javascript": _grammar(
        _JS_FUNCTIONS, "class_declaration", f"{_JS_VALUES} field_definition", "", _JS_WRAPPERS
    ),
    "kotlin": _grammar(
        "function_declaration",
        "class_declaration object_declaration type_alias",
        "property_declaration",
    ),
    "lua": _grammar("function_declaration", value="assignment_statement"),
    "php": _grammar(
        "function_definition method_declaration",
        "class_declaration interface_declaration trait_declaration enum_declaration",
        "const_element property_element",
    ),
    "python": _grammar(
        "function_definition",
        "class_definition type_alias_statement",
        "assignment",
        wrappers="decorated_definition",
    ),
    "ruby": _grammar("method singleton_method", "class module", "assignment"),
    "rust": _grammar(
        "function_item function_signature_item macro_definition",
        "struct_item enum_item union_item trait_item type_item",
        "const_item static_item field_declaration enum_variant",
        "impl_item mod_item",
    ),
    "scala": _grammar(
        "function_definition function_declaration",
        "class_definition object_definition trait_definition type_definition",
        "val_definition var_definition",
    ),
    "swift": _grammar(
        "function_declaration protocol_function_declaration",
        "class_declaration protocol_declaration typealias_declaration",
        "property_declaration",
    ),
    "tsx": _TYPESCRIPT,
    "typescript": _TYPESCRIPT,
}

SETTINGS = {
    "yaml": ("block_mapping_pair", "flow_pair", "block_sequence_item"),
    "json": ("pair",),
    "hcl": ("block", "attribute", "object_elem"),
}

# Bodies whose variables are local, although nothing with a name encloses them.
ANONYMOUS = frozenset(
    {
        *("arrow_function", "function_expression", "generator_function", "statement_block"),
        *("for_statement", "arguments", "array", "formal_parameters", "type_annotation"),
        *("lambda", "lambda_expression", "lambda_literal", "func_literal", "do_block"),
        *("static_initializer", "init_declaration", "anonymous_initializer", "command"),
        *("accessor_list", "operator_declaration", "destructor_declaration"),
    }
)
FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
