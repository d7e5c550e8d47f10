// The statements that Nyala adds to Spark SQL. Types, expressions and queries are only delimited
// here: Spark's own parser reads their text.
grammar NyalaSql;

options { caseInsensitive = true; }

singleStatement
    : statement ';'* EOF
    ;

statement
    : (CREATE (OR REPLACE)? EXTERNAL? | REPLACE) TABLE (IF NOT EXISTS)? table=qualifiedName
        ('(' tableElement (',' tableElement)* ')')? tableClause* (AS query)?     # createTable
    | CREATE TABLE (IF NOT EXISTS)? table=qualifiedName LIKE model=qualifiedName
        ((STORED AS | USING) identifier)?                                       # createLike
    | ALTER TABLE table=qualifiedName alteration (',' alteration)*              # alterTable
    | ALTER TABLE table=qualifiedName reshaping                                 # reshapeTable
    | SHOW RANGE PARTITIONS table=qualifiedName                                 # showRanges
    | SHOW HASH SCHEMA table=qualifiedName                                      # showHashSchema
    | SHOW PARTITIONS table=qualifiedName partitionSpec?                        # showPartitions
    | SHOW TABLE STATS table=qualifiedName                                      # showTableStats
    | SHOW CREATE TABLE table=qualifiedName                                     # showCreateTable
    | REFRESH table=qualifiedName                                               # nothingToDo
    | INVALIDATE METADATA table=qualifiedName?                                  # nothingToDo
    | (COMPUTE | DROP) INCREMENTAL? STATS table=qualifiedName identifierList?   # nothingToDo
    ;

// CREATE TABLE

tableElement
    : primaryKey identifierList
    | columnDefinition
    ;

primaryKey
    : (NON UNIQUE)? PRIMARY KEY
    ;

columnDefinition
    : name=identifier dataType columnAttribute*
    ;

columnAttribute
    : primaryKey
    | NOT? (NULL | IMMUTABLE)
    | DEFAULT expression
    | COMMENT string
    | hint=(ENCODING | COMPRESSION) identifier
    | hint=BLOCK_SIZE NUMBER
    ;

dataType
    : identifier ('(' enclosed* ')' | '<' typeArgument* '>')?
    ;

typeArgument
    : '<' typeArgument* '>'
    | ~('<' | '>' | ';')
    ;

tableClause
    : primaryKey identifierList
    | PARTITION BY partitionLevel (','? partitionLevel)*
    | (STORED (AS | BY) | USING) format=identifier
    | sparkClause
    ;

sparkClause
    : COMMENT string
    | (TBLPROPERTIES | OPTIONS | PARTITIONED BY) '(' enclosed* ')'
    | CLUSTERED BY identifierList INTO NUMBER BUCKETS
    ;

partitionLevel
    : hashLevel
    | RANGE identifierList? every? ('(' (rangePartition (',' rangePartition)*)? ')')?
    ;

hashLevel
    : HASH identifierList? PARTITIONS buckets=NUMBER (SEED seed=NUMBER)?
    ;

every
    : EVERY (VALUE | INTERVAL step=(NUMBER | STRING) unit=identifier | step=NUMBER) (START expression)?
    ;

rangePartition
    : PARTITION range hashLevel*
    ;

range
    : UNBOUNDED
    | VALUE '=' only=bound
    | VALUES lowerOperator=('>' | '>=') lower=bound
    | (lower=bound lowerOperator=('<' | '<='))? VALUES (upperOperator=('<' | '<=') upper=bound)?
    ;

bound
    : '(' expression (',' expression)+ ')'
    | expression
    ;

// ALTER TABLE

alteration
    : ADD (IF NOT EXISTS)? RANGE rangePartition                                 # addRange
    | DROP (IF EXISTS)? RANGE PARTITION range                                   # dropRange
    | (SET RANGE every | UNSET RANGE EVERY)                                     # setEvery
    | ADD (IF NOT EXISTS)? (COLUMN | COLUMNS) (IF NOT EXISTS)?
        ('(' columnDefinition (',' columnDefinition)* ')' | columnDefinition)   # addColumns
    | DROP COLUMN? name=identifier                                              # dropColumn
    | CHANGE COLUMN? name=identifier columnDefinition                           # changeColumn
    | ALTER COLUMN? name=identifier (SET columnAttribute+ | DROP DEFAULT)       # alterColumn
    ;

reshaping
    : ALTER RANGE PARTITION range hashLevel (','? hashLevel)*                   # rehashRange
    | SPLIT RANGE PARTITION AT bound (',' bound)*                               # splitRange
    | MERGE RANGE PARTITIONS range hashLevel*                                   # mergeRanges
    | EXCHANGE RANGE PARTITION range WITH TABLE other=qualifiedName             # exchangeRange
    ;

partitionSpec
    : PARTITION '(' identifier '=' expression (',' identifier '=' expression)* ')'
    ;

// The beginning of an UPSERT or INSERT, up to its column list or query.

writeHead
    : (UPSERT INTO? | INSERT (INTO | OVERWRITE)) TABLE? table=qualifiedName
        (WITH '(' enclosed+ optionsEnd=')')? next=.
    ;

// As much of a statement as tells which table it is about.

tableHead
    : ((CREATE (OR REPLACE)? EXTERNAL? | REPLACE) TABLE (IF NOT EXISTS)? | ALTER TABLE | UPDATE | DELETE FROM?)
        table=qualifiedName ~'.'?
    ;

fromHead
    : FROM table=qualifiedName ~'.'?
    ;

// Text for Spark

query
    : ~';'+
    ;

// A constant. Comparisons need brackets, which tells them from the operators of a range.
expression
    : operand (operator operand)*
    ;

operand
    : ('+' | '-' | '~')* primary ('::' dataType)*
    ;

operator
    : '+' | '-' | '*' | '/' | '%' | '||' | '&' | '|' | '^' | DIV
    ;

primary
    : NUMBER
    | string
    | INTERVAL (('+' | '-')? (NUMBER | STRING) timeUnit?)+
    | CASE (~(END | ';'))+ END
    | qualifiedName (STRING | '(' enclosed* ')')?
    | '(' enclosed* ')'
    ;

timeUnit
    : IDENTIFIER (TO IDENTIFIER)?
    ;

enclosed
    : '(' enclosed* ')'
    | ~('(' | ')' | ';')
    ;

string
    : STRING+
    ;

// Names

identifierList
    : '(' identifier (',' identifier)* ')'
    ;

qualifiedName
    : identifier ('.' identifier)*
    ;

// As in Spark, keywords may be names. VALUES may not, since it stands where a bound could.
identifier
    : IDENTIFIER | QUOTED_IDENTIFIER
    | ADD | ALTER | AS | AT | BLOCK_SIZE | BUCKETS | BY | CASE | CHANGE | CLUSTERED | COLUMN
    | COLUMNS | COMMENT | COMPRESSION | COMPUTE | CREATE | DEFAULT | DELETE | DIV | DROP
    | ENCODING | END | EVERY | EXCHANGE | EXISTS | EXPLAIN | EXTERNAL | FALSE | FROM | HASH | IF
    | IMMUTABLE | INCREMENTAL | INSERT | INTERVAL | INTO | INVALIDATE | JOIN | KEY | LIKE
    | MERGE | METADATA | NON | NOT | NULL | OPTIONS | OR | OVERWRITE | PARTITION | PARTITIONED
    | PARTITIONS | PRIMARY | RANGE | REFRESH | REPLACE | SCHEMA | SEED | SET | SHOW | SPLIT
    | START | STATS | STORED | TABLE | TBLPROPERTIES | TO | TRUE | UNBOUNDED | UNIQUE | UNSET
    | UPDATE | UPSERT | USING | VALUE | WITH
    ;

ADD: 'ADD';
ALTER: 'ALTER';
AS: 'AS';
AT: 'AT';
BLOCK_SIZE: 'BLOCK_SIZE';
BUCKETS: 'BUCKETS';
BY: 'BY';
CASE: 'CASE';
CHANGE: 'CHANGE';
CLUSTERED: 'CLUSTERED';
COLUMN: 'COLUMN';
COLUMNS: 'COLUMNS';
COMMENT: 'COMMENT';
COMPRESSION: 'COMPRESSION';
COMPUTE: 'COMPUTE';
CREATE: 'CREATE';
DEFAULT: 'DEFAULT';
DELETE: 'DELETE';
DIV: 'DIV';
DROP: 'DROP';
ENCODING: 'ENCODING';
END: 'END';
EVERY: 'EVERY';
EXCHANGE: 'EXCHANGE';
EXISTS: 'EXISTS';
EXPLAIN: 'EXPLAIN';
EXTERNAL: 'EXTERNAL';
FALSE: 'FALSE';
FROM: 'FROM';
HASH: 'HASH';
IF: 'IF';
IMMUTABLE: 'IMMUTABLE';
INCREMENTAL: 'INCREMENTAL';
INSERT: 'INSERT';
INTERVAL: 'INTERVAL';
INTO: 'INTO';
INVALIDATE: 'INVALIDATE';
JOIN: 'JOIN';
KEY: 'KEY';
LIKE: 'LIKE';
MERGE: 'MERGE';
METADATA: 'METADATA';
NON: 'NON';
NOT: 'NOT';
NULL: 'NULL';
OPTIONS: 'OPTIONS';
OR: 'OR';
OVERWRITE: 'OVERWRITE';
PARTITION: 'PARTITION';
PARTITIONED: 'PARTITIONED';
PARTITIONS: 'PARTITIONS';
PRIMARY: 'PRIMARY';
RANGE: 'RANGE';
REFRESH: 'REFRESH';
REPLACE: 'REPLACE';
SCHEMA: 'SCHEMA';
SEED: 'SEED';
SET: 'SET';
SHOW: 'SHOW';
SPLIT: 'SPLIT';
START: 'START';
STATS: 'STATS';
STORED: 'STORED';
TABLE: 'TABLE';
TBLPROPERTIES: 'TBLPROPERTIES';
TO: 'TO';
TRUE: 'TRUE';
UNBOUNDED: 'UNBOUNDED';
UNIQUE: 'UNIQUE';
UNSET: 'UNSET';
UPDATE: 'UPDATE';
UPSERT: 'UPSERT';
USING: 'USING';
VALUE: 'VALUE';
VALUES: 'VALUES';
WITH: 'WITH';

OPEN: '(';
CLOSE: ')';
COMMA: ',';
DOT: '.';
SEMICOLON: ';';

STRING
    : '\'' (~['\\] | '\\' .)* '\''
    | '"' (~["\\] | '\\' .)* '"'
    | 'R\'' ~'\''* '\''
    | 'R"' ~'"'* '"'
    ;

NUMBER
    : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('E' [+-]? [0-9]+)? ([LSYFD] | 'BD')?
    ;

IDENTIFIER
    : [A-Z0-9_\u{C0}-\u{1FFF}\u{3040}-\u{10FFFF}]+
    ;

QUOTED_IDENTIFIER
    : '`' (~'`' | '``')* '`'
    ;

LINE_COMMENT
    : '--' ('\\\n' | ~[\r\n])* -> channel(HIDDEN)
    ;

// Hints too: they stay in whatever text is passed on to Spark.
BLOCK_COMMENT
    : '/*' (BLOCK_COMMENT | .)*? '*/' -> channel(HIDDEN)
    ;

SPACE
    : [ \t\r\n\f\u000B\u00A0\u2000-\u200A\u2028\u202F\u205F\u3000]+ -> channel(HIDDEN)
    ;

OTHER
    : .
    ;
