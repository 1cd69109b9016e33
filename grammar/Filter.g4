// The filters that `engine.filter` translates. One token decides every choice, which keeps parsing fast.
grammar Filter;

options { contextSuperClass = RuleNode; }
@parser::postinclude {#include "syntax/rule_node.h"}

// Keywords have no lexer rules: see src/syntax/grammar.cpp.
tokens { AND, BETWEEN, ESCAPE, FALSE, IN, IS, LIKE, NOT, NULL_, OR, TRUE }

statement : expression EOF ;

expression : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* ('(' expression ')' | value test?) ;
test
  : ('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') value
  | IS NOT? (NULL_ | TRUE | FALSE)
  | NOT? (IN '(' value (',' value)* ')' | BETWEEN value AND value | LIKE STRING (ESCAPE STRING)?)
  ;

// A name before a string is the type of a literal, so that `date` can be a column too.
value : ('+' | '-')? NUMBER | STRING | TRUE | FALSE | NULL_ | name (STRING | ('.' name)*) ;
name : WORD | QUOTED_NAME | ESCAPE ;

WORD : LETTER (LETTER | [0-9])* ('.' (LETTER | [0-9])+)* ;
QUOTED_NAME : '`' (~'`' | '``')* '`' ;
STRING : '\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"' ;
NUMBER : DECIMAL ([eE] [+-]? [0-9]+)? ;
MALFORMED_NUMBER : DECIMAL LETTER (LETTER | [0-9])* ;
SPACE : [ \t\r\n\f\u00A0\u2000-\u200B\u2028\u2029\u202F\u3000\uFEFF]+ -> skip ;
COMMENT : ('--' ~[\r\n]* | '/*' .*? '*/') -> skip ;
UNCLOSED : ['"`] | '/*' ;
STRAY : . ;

fragment DECIMAL : [0-9]+ ('.' [0-9]*)? | '.' [0-9]+ ;
fragment LETTER : [a-zA-Z_$\u00AA\u00B5\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u3040-\uD7FF\uF900-\uFDFF\u{10000}-\u{3FFFF}] ;
