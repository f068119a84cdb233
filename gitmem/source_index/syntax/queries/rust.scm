([(function_item name: (_) @name) (function_signature_item name: (_) @name)] @define.function)
(macro_definition name: (_) @name) @define.macro
(struct_item name: (_) @name) @define.struct
(union_item name: (_) @name) @define.union
(enum_item name: (_) @name) @define.enum
(trait_item name: (_) @name) @define.trait
(source_file (type_item name: (_) @name type: (_) @aliased) @define.type)
(mod_item name: (_) @name body: (_)) @define.namespace
(impl_item type: (_) @name) @define.impl
(impl_item trait: (_) @base)
(trait_item bounds: (trait_bounds (_) @base))

[(use_declaration) (mod_item !body)] @import
(call_expression) @call

[(closure_expression) (block) (match_arm) (for_expression) (if_expression)] @block
[(let_declaration) (let_condition) (parameter) (field_declaration)] @variable
(for_expression pattern: (_) @pattern)
[(closure_parameters) (match_pattern)] @pattern
