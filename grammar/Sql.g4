// The SQL that rowrex reads. Kept free of actions: src/syntax turns its parse trees into syntax trees.
grammar Sql;

options { contextSuperClass = RuleNode; }
@parser::postinclude {#include "syntax/rule_node.h"}

// Keywords have no lexer rules. src/syntax/tokens.cpp gives a WORD that spells one of these, in any letter
// case, its type. UNIT stands for every unit of time, singular or plural.
tokens {
  AFTER, ALL, AND, ARRAY, AS, ASC, AT, BETWEEN, BOTH, BY, CASE, CAST, CROSS, CURRENT, DEFINE, DESC, DISTINCT, ELSE,
  EMPTY, END, ESCAPE, EXCEPT, EXISTS, EXTRACT, FALSE, FETCH, FILTER, FINAL, FIRST, FOLLOWING, FOR, FROM, FULL, GROUP,
  GROUPS, HAVING, IGNORE, ILIKE, IN, INITIAL, INNER, INTERSECT, INTERVAL, IS, JOIN, LAST, LEADING, LEFT, LIKE, LIMIT,
  MATCH, MATCHES, MATCH_RECOGNIZE, MEASURES, NATURAL, NEXT, NOT, NULL_, NULLS, OFFSET, OMIT, ON, ONE, ONLY, OR, ORDER,
  OPTIONS, OUTER, OVER, PARTITION, PAST, PATTERN, PER, PERMUTE, POSITION, PRECEDING, PRECISION, QUALIFY, RANGE,
  RECURSIVE, RESPECT, RIGHT, ROW, ROWS, RUNNING, SAFE_CAST, SEEK, SELECT, SHOW, SKIP_, SUBSET, SUBSTRING, TABLE, THEN,
  TIME, TIMEOUT, TO, TRAILING, TRIM, TRUE, TRY_CAST, UNBOUNDED, UNION, UNIT, UNKNOWN, UNMATCHED, USING, VALUES, WHEN,
  WHERE, WINDOW, WITH, WITHIN, WITHOUT, ZONE
}

statement : query ';'* EOF ;

// Queries

query : with? queryTerm (setOperator queryTerm)* orderBy? paging* ;
with : WITH RECURSIVE? namedQuery (',' namedQuery)* ;
namedQuery : name nameList? AS '(' query ')' ;
setOperator : (UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)? ;
paging
  : LIMIT (ALL | amount)
  | OFFSET amount (ROW | ROWS)?
  | FETCH (FIRST | NEXT) amount? (ROW | ROWS) ONLY
  ;
amount : NUMBER | PARAMETER ;

queryTerm : select | values | TABLE path | '(' query ')' ;
values : VALUES expression (',' expression)* ;

select
  : SELECT (ALL | DISTINCT)? selectItem (',' selectItem)*
    (','? FROM joined (',' joined)*)?
    (WHERE where=expression)?
    (GROUP BY groupKeys+=expression (',' groupKeys+=expression)*)?
    (HAVING having=expression)?
    (WINDOW namedWindow (',' namedWindow)*)?
    (QUALIFY qualify=expression)?
  ;
selectItem : star | expression (AS alias=word | bareAlias=name)? ;
star : (name '.')* '*' ;

joined : source join* ;
join : NATURAL? (CROSS | INNER | (LEFT | RIGHT | FULL) OUTER?)? JOIN source (ON expression | USING nameList)? ;
// An alias is the last resort, so that LEFT in `a LEFT JOIN b` is none.
source : (path | values | '(' query ')' | '(' joined ')') tableAlias?? recognized* ;
recognized : MATCH_RECOGNIZE '(' partitionBy? orderBy? measures? rowsPerMatch? rowPattern option? ')' tableAlias?? ;
option : OPTIONS '(' name '=' (TRUE | FALSE) ')' ;
tableAlias : AS? name nameList? ;

partitionBy : PARTITION BY expression (',' expression)* ;
orderBy : ORDER BY sortKey (',' sortKey)* ;
sortKey : expression (ASC | DESC)? (NULLS (FIRST | LAST))? ;

namedWindow : name AS window ;
window : '(' name?? partitionBy? orderBy? measures? frame? rowPattern? ')' ;
frame : (ROWS | RANGE | GROUPS) (BETWEEN frameBound AND frameBound | frameBound) ;
frameBound : CURRENT ROW | (UNBOUNDED | expression) (PRECEDING | FOLLOWING) ;

// Row patterns

measures : MEASURES measure (',' measure)* ;
measure : expression (AS alias=word | bareAlias=name)? ;
rowsPerMatch
  : ONE ROW PER MATCH (SHOW TIMEOUT MATCHES)?
  | ALL ROWS PER MATCH (SHOW EMPTY MATCHES | OMIT EMPTY MATCHES | WITH UNMATCHED ROWS)?
  ;
rowPattern
  : afterMatch? (INITIAL | SEEK)? PATTERN '(' alternation ')' (WITHIN expression)?
    (SUBSET subset (',' subset)*)?
    (DEFINE definition (',' definition)*)?
  ;
afterMatch : AFTER MATCH SKIP_ (PAST LAST ROW | TO NEXT ROW | TO (FIRST | LAST)? name) ;
subset : name '=' nameList ;
definition : name AS expression ;

// Where `engine.automata` starts, for a pattern without a query.
barePattern : (PATTERN '(' alternation ')' | alternation) EOF ;

alternation : concatenation ('|' concatenation)* ;
concatenation : factor* ;
factor : atom (quantifier reluctant='?'?)? ;
atom
  : PERMUTE '(' alternation (',' alternation)* ')'
  | name
  | anchor=('^' | '$')
  | '(' alternation ')'
  | exclusion='{-' alternation '-}'
  ;
quantifier : symbol=('*' | '+' | '?') | '{' exactly=NUMBER '}' | '{' atLeast=NUMBER? ',' atMost=NUMBER? '}' ;

// Expressions, loosest binding first

expression : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation : NOT* concatenated test* ;
test
  : comparison=('=' | '<>' | '!=' | '<' | '<=' | '>' | '>=') concatenated
  | NOT? BETWEEN concatenated AND concatenated
  | NOT? IN '(' (query | expression (',' expression)*) ')'
  | NOT? (LIKE | ILIKE) concatenated (ESCAPE concatenated)?
  | IS NOT? (NULL_ | UNKNOWN | TRUE | FALSE | DISTINCT FROM concatenated)
  ;
concatenated : sum (operators+='||' sum)* ;
sum : product (operators+=('+' | '-') product)* ;
product : operand (operators+=('*' | '/' | '%') operand)* ;
operand : signs+=('+' | '-')* primary suffix* ;
suffix : '::' type | '[' expression ']' | AT TIME ZONE primary ;

primary
  : (NUMBER | STRING | TRUE | FALSE | NULL_ | PARAMETER)                                # literal
  | INTERVAL (sign=('+' | '-')? intervalAmount unit (TO unit)? | STRING | PARAMETER)    # interval
  | name PRECISION? STRING                                                              # typedLiteral
  | CASE subject=expression? (WHEN whens+=expression THEN thens+=expression)+
    (ELSE otherwise=expression)? END                                                    # conditional
  | (CAST | TRY_CAST | SAFE_CAST) '(' expression AS type ')'                            # cast
  | EXTRACT '(' name FROM expression ')'                                                # extract
  | POSITION '(' concatenated IN concatenated ')'                                       # position
  | SUBSTRING '(' expression FROM expression (FOR expression)? ')'                      # substring
  | TRIM '(' (BOTH | LEADING | TRAILING)? characters=expression? FROM text=expression ')' # trim
  | ARRAY? '[' (expression (',' expression)*)? ']'                                      # array
  | EXISTS? '(' query ')'                                                               # subquery
  | '(' expression (',' expression)* ')'                                                # parenthesized
  | (RUNNING | FINAL)? function=name '(' arguments? ')'
    (WITHIN GROUP '(' orderBy ')')? (FILTER '(' WHERE expression ')')? nullTreatment? over? # call
  | name over                                                                           # windowMeasure
  | path                                                                                # column
  ;
intervalAmount : STRING | NUMBER | PARAMETER | path | '(' expression ')' ;
unit : UNIT ('(' NUMBER ')')? ;
arguments : star | (ALL | DISTINCT)? expression (',' expression)* nullTreatment? orderBy? ;
nullTreatment : (IGNORE | RESPECT) NULLS ;
over : OVER (name | window) ;
type
  : ARRAY ('(' type ')' | '<' type '>')
  | INTERVAL UNIT TO UNIT
  | name PRECISION? ('(' NUMBER (',' NUMBER | WORD)? ')')? ((WITH | WITHOUT) TIME ZONE)?
  ;

// Names

nameList : '(' name (',' name)* ')' ;
path : name ('.' word)* ;
name : ~(
    AND | AS | BETWEEN | CASE | DISTINCT | ELSE | EXCEPT | FALSE | FROM | HAVING | IN | INTERSECT | IS | JOIN | LIKE
  | MATCH_RECOGNIZE | NOT | NULL_ | ON | OR | SELECT | THEN | TRUE | UNION | USING | WHEN | WHERE | WITH
  | NUMBER | STRING | PARAMETER | UNCLOSED | STRAY | MALFORMED_NUMBER
  | '(' | ')' | '[' | ']' | '{' | '}' | '{-' | '-}' | ',' | '.' | ';' | '::' | '^' | '$' | '?' | '|' | '||'
  | '+' | '-' | '*' | '/' | '%' | '=' | '<>' | '!=' | '<' | '<=' | '>' | '>='
  ) ;
// After AS or a dot, reserved words are names too.
word
  : name | AND | BETWEEN | CASE | DISTINCT | ELSE | EXCEPT | FALSE | FROM | HAVING | IN | INTERSECT | IS | JOIN | LIKE
  | NOT | NULL_ | ON | OR | SELECT | THEN | TRUE | UNION | USING | WHEN | WHERE | WITH
  ;

WORD : LETTER (LETTER | [0-9])* ;
QUOTED_NAME : '"' (~'"' | '""')* '"' | '`' (~'`' | '``')* '`' ;
STRING : '\'' (~'\'' | '\'\'')* '\'' ;
NUMBER : DECIMAL ([eE] [+-]? [0-9]+)? ;
// Without this, `5m` or `0x1F` would read as a number and an alias.
MALFORMED_NUMBER : DECIMAL LETTER (LETTER | [0-9])* ;
PARAMETER : ':' (LETTER | [0-9])+ ;
SPACE : [ \t\r\n\f\u00A0\u2000-\u200B\u2028\u2029\u202F\u3000\uFEFF]+ -> skip ;
COMMENT : ('--' ~[\r\n]* | '/*' .*? '*/') -> skip ;
UNCLOSED : ['"`] | '/*' ;
STRAY : . ;

fragment DECIMAL : [0-9]+ ('.' [0-9]*)? | '.' [0-9]+ ;
fragment LETTER : [a-zA-Z_\u00AA\u00B5\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u1FFF\u3040-\uD7FF\uF900-\uFDFF\u{10000}-\u{3FFFF}] ;
