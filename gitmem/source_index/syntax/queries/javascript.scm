(field_definition
  property: (_) @name value: [(arrow_function) (function_expression)] @callable) @define.function
(class_heritage (_) @base)
(field_definition) @variable
(formal_parameters) @pattern
