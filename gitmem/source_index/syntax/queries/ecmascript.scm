([(function_declaration name: (_) @name)
  (generator_function_declaration name: (_) @name)
  (method_definition name: (_) @name)] @define.function)
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @callable) @define.function
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function) (function_expression)] @callable) @define.function
(assignment_expression
  left: [(member_expression) (identifier)] @name
  right: [(arrow_function) (function_expression) (generator_function)] @callable) @define.function
(export_statement value: [(arrow_function) (function_expression)] @callable) @define.function
; A component or handler that is wrapped once: `const Row = memo(() => ...)`.
(program [
  (lexical_declaration (variable_declarator
    name: (identifier) @name
    value: (call_expression
      arguments: (arguments . [(arrow_function) (function_expression)] @callable .))) @define.function)
  (export_statement (lexical_declaration (variable_declarator
    name: (identifier) @name
    value: (call_expression
      arguments: (arguments . [(arrow_function) (function_expression)] @callable .))) @define.function))])

(class_declaration name: (_) @name) @define.class
(variable_declarator name: (identifier) @name value: (class)) @define.class
(assignment_expression right: (class name: (_) @name) @define.class)
(export_statement value: (class)) @define.class
(variable_declarator name: (identifier) @name value: (object)) @define.object

[(import_statement) (export_statement source: (_)) (export_statement (export_clause) !source)] @import
(export_statement "default" value: (identifier) @value) @alias
(export_statement "default" declaration: (_ name: (_) @value)) @alias
(assignment_expression
  left: (member_expression) @left (#eq? @left "module.exports")
  right: [(class name: (_) @value) (function_expression name: (_) @value)]) @alias
(assignment_expression
  left: (member_expression) @left (#eq? @left "module.exports")
  right: (object (pair key: (property_identifier) @name value: (identifier) @value) @alias))
(program (expression_statement (assignment_expression
  left: (member_expression) @name
  right: [(identifier) (member_expression) (call_expression) (new_expression)
          (assignment_expression)] @value) @alias))

[(call_expression) (new_expression)] @call

[(arrow_function) (function_expression) (statement_block) (for_in_statement)] @block
[(variable_declarator) (for_in_statement)] @variable
(assignment_expression left: (member_expression object: (this))) @variable
(arrow_function parameter: (_) @pattern)
(catch_clause parameter: (_) @pattern)
