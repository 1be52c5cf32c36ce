# What jaq's library lacks, or defines otherwise than jq 1.7. These come last, and so prevail.

def constant($value): $value;
def header($name; $default): header($name) // ($default | tostring);
def property($name; $default): property($name) // ($default | tostring);
def variable($name; $default): variable($name) // ($default | tostring);

def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def leaf_paths: paths(scalars);
def recurse_down: recurse;

def in(whole): . as $key | whole | has($key);
def inside(whole): . as $part | whole | contains($part);
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1];
def transpose: [range(map(length) | max // 0) as $at | map(.[$at])];
def flatten($depth):
  if $depth < 0 then error("the depth of flatten cannot be negative")
  else [.[] | if isarray and $depth > 0 then flatten($depth - 1)[] end] end;
def flatten: flatten(infinite);
def _reverse: reverse;
def reverse: if . == null then [] elif isstring then explode | _reverse | implode else _reverse end;

def _ltrimstr($text): ltrimstr($text);
def _rtrimstr($text): rtrimstr($text);
def ltrimstr($text): if isstring and ($text | isstring) then _ltrimstr($text) end;
def rtrimstr($text): if isstring and ($text | isstring) then _rtrimstr($text) end;

def _flagged(f): if isarray then . else [.] end | f;
def test($pattern): . as $text | $pattern | _flagged(. as [$p, $flags] | $text | test($p; $flags));
def match($pattern): . as $text | $pattern | _flagged(. as [$p, $flags] | $text | match($p; $flags));

def @json: tojson;
