(package_clause (_) @package)
(function_declaration name: (_) @name) @define.function
(method_declaration receiver: (_) @owner name: (_) @name) @define.function
(method_elem name: (_) @name) @define.function
(type_spec name: (_) @name type: (struct_type)) @define.struct
(type_spec name: (_) @name type: (interface_type)) @define.interface
(type_spec name: (_) @name type: [(type_identifier) (qualified_type) (function_type) (slice_type)
  (array_type) (map_type) (channel_type) (pointer_type) (generic_type)]) @define.type
(type_alias name: (_) @name type: (_) @aliased) @define.type
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))

(import_spec) @import
(call_expression) @call

[(func_literal) (function_type) (block) (if_statement) (for_statement)] @block
[(parameter_declaration name: (_)) (field_declaration name: (_)) (var_spec)
 (short_var_declaration) (range_clause left: (_))] @variable
(variadic_parameter_declaration name: (_) @pattern)
(type_switch_statement alias: (_) @pattern)
