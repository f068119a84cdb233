(package_declaration [(identifier) (scoped_identifier)] @package)
([(method_declaration name: (_) @name) (constructor_declaration name: (_) @name)
  (compact_constructor_declaration name: (_) @name)] @define.function)
([(class_declaration name: (_) @name) (record_declaration name: (_) @name)] @define.class)
([(interface_declaration name: (_) @name) (annotation_type_declaration name: (_) @name)]
  @define.interface)
(enum_declaration name: (_) @name) @define.enum
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(import_declaration) @import
[(method_invocation) (object_creation_expression)] @call
(method_reference (_) (identifier)) @callee

[(lambda_expression) (block) (enhanced_for_statement)] @block
[(field_declaration) (constant_declaration) (local_variable_declaration) (formal_parameter)
 (resource name: (_))] @variable
(enhanced_for_statement) @variable
(lambda_expression parameters: [(identifier) (inferred_parameters)] @pattern)
(catch_formal_parameter name: (_) @pattern)
