(function_definition declarator: (_) @name) @define.function
(preproc_function_def name: (_) @name) @define.macro
(struct_specifier name: (_) @name body: (_)) @define.struct
(union_specifier name: (_) @name body: (_)) @define.union
(enum_specifier name: (_) @name body: (_)) @define.enum
(type_definition type: (struct_specifier !name body: (_)) declarator: (_) @name) @define.struct
(type_definition type: (union_specifier !name body: (_)) declarator: (_) @name) @define.union
(type_definition type: (enum_specifier !name body: (_)) declarator: (_) @name) @define.enum

(preproc_include) @import
(call_expression) @call

(compound_statement) @block
[(declaration) (field_declaration)] @variable
(parameter_declaration declarator: (_)) @variable
