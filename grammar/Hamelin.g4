// The part of Hamelin that rowrex reads. Kept free of actions: src/syntax/hamelin lowers its parse trees.
grammar Hamelin;

options { contextSuperClass = RuleNode; }
@parser::postinclude {#include "syntax/rule_node.h"}

// Keywords have no lexer rules: see src/syntax/grammar.cpp.
tokens {
  AGG, AND, ASC, BY, DEF, DESC, DROP, FALSE, FROM, IN, IS, LET, LIMIT, MATCH, NOT, NULL_, OR, SELECT, SET, SORT, TRUE,
  WHERE, WITH, WITHIN
}

statement : definition* pipeline ';'* EOF ;
definition : (DEF | WITH) tableName '=' pipeline end=';'? ;
pipeline : (from | matching | projection) ('|' command)* ;

from : FROM table (',' table)* ;
command : projection | where | drop | aggregation | sort | limit | within ;
projection : (SET | LET | SELECT) assignments ;
where : WHERE expression ;
drop : DROP path (',' path)* ;
aggregation : AGG (values=assignments by? | by) ;
by : BY assignments ;
sort : SORT BY? sortKey (',' sortKey)* ;
sortKey : expression (ASC | DESC)? ;
limit : LIMIT expression ;
within : WITHIN expression ;
assignments : assignment (',' assignment)* ','? ;
assignment : (path '=')? expression ;

matching : MATCH element+ (AGG values=assignments)? by? sort? within? ;
element : ((alias=tableName '=')? table | '(' element+ ')') quantifier? ;
quantifier : ('*' | '+' | '?') | '{' exactly=NUMBER '}' | '{' atLeast=NUMBER? ',' atMost=NUMBER? '}' ;

// Expressions, loosest binding first

expression : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* sum test? ;
test
  : comparison=('==' | '!=' | '<>' | '<' | '<=' | '>' | '>=') sum
  | NOT? IN ('[' list? ']' | '(' list ')' | sum)
  | IS NOT? NULL_
  ;
sum : product (operators+=('+' | '-') product)* ;
product : operand (operators+=('*' | '/' | '%') operand)* ;
operand : signs+=('+' | '-')* primary ('@' truncation=(INTERVAL | WORD))? ;
primary
  : literal=(NUMBER | INTERVAL | STRING | TRUE | FALSE | NULL_ | PARAMETER)
  | function=WORD '(' (star='*' | list)? ')'
  | path
  | '[' list? ']'
  | '(' expression ')'
  ;
list : expression (',' expression)* ','? ;

// Names

table : tableName ('.' word)* ;
path : name ('.' word)* ;
// Only a keyword can tell where a pattern ends, so fewer of them name tables than fields.
tableName : WORD | QUOTED_NAME | ASC | DESC | DROP | LET | LIMIT | SET ;
name : tableName | AGG | DEF | FROM | MATCH | SELECT | SORT | WHERE | WITH | WITHIN ;
word : name | AND | BY | FALSE | IN | IS | NOT | NULL_ | OR | TRUE ;

WORD : LETTER (LETTER | [0-9])* ;
QUOTED_NAME : '`' (~'`' | '``')* '`' ;
STRING : '\'' (~'\'' | '\'\'')* '\'' | '"' (~'"' | '""')* '"' ;
NUMBER : DECIMAL ([eE] [+-]? [0-9]+)? ;
INTERVAL : DECIMAL LETTER (LETTER | [0-9])* ;
PARAMETER : ':' LETTER (LETTER | [0-9])* ;
SPACE : [ \t\r\n\f\u00A0\u2000-\u200B\u2028\u2029\u202F\u3000\uFEFF]+ -> skip ;
COMMENT : ('//' ~[\r\n]* | '/*' .*? '*/') -> skip ;
UNCLOSED : ['"`] | '/*' ;
STRAY : . ;

fragment DECIMAL : [0-9]+ ('.' [0-9]+)? | '.' [0-9]+ ;
fragment LETTER : [a-zA-Z_\u00AA\u00B5\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u3040-\uD7FF\uF900-\uFDFF\u{10000}-\u{3FFFF}] ;
