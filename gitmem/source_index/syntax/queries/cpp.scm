(class_specifier name: (_) @name body: (_)) @define.class
(namespace_definition name: (_) @name) @define.namespace
; A pure virtual method has no other definition.
(field_declaration declarator: [
  (function_declarator) (pointer_declarator (function_declarator))
  (reference_declarator (function_declarator))] @name default_value: (_)) @define.function
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)

(using_declaration) @import
(new_expression) @call

[(lambda_expression) (for_range_loop)] @block
[(for_range_loop) (optional_parameter_declaration declarator: (_))] @variable
