(public_field_definition
  name: (_) @name value: [(arrow_function) (function_expression)] @callable) @define.function
(abstract_method_signature name: (_) @name) @define.function
(interface_body (method_signature name: (_) @name) @define.function)
(ambient_declaration (function_signature name: (_) @name) @define.function)
(abstract_class_declaration name: (_) @name) @define.class
(interface_declaration name: (_) @name) @define.interface
(enum_declaration name: (_) @name) @define.enum
(type_alias_declaration name: (_) @name value: (_) @aliased) @define.type
(internal_module name: (_) @name body: (_)) @define.namespace

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause (_) @base)

[(function_type) (method_signature) (function_signature)] @block
[(public_field_definition) (property_signature) (required_parameter) (optional_parameter)] @variable
