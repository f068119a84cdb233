(function_definition name: (_) @name) @define.function
(class_definition name: (_) @name) @define.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

[(import_statement) (import_from_statement)] @import
(call) @call
(decorator [(identifier) (attribute)] @callee)

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension)
 (generator_expression)] @block
[(assignment) (named_expression) (for_statement) (for_in_clause) (typed_parameter)
 (default_parameter) (typed_default_parameter)] @variable
[(parameters) (lambda_parameters) (as_pattern_target)] @pattern
