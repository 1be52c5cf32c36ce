# Camel's type converters, and values as Java prints them.

- name: printing
  message:
    headers: { whole: 1.0, large: { Double: "1.0E7" }, below: 9999999.5, small: { Double: "1.0E-4" },
      milli: 0.001, negative: { Double: "-0.0" }, nan: { Double: NaN },
      infinite: { Double: -Infinity }, scaled: { BigDecimal: "100.50" },
      exponent: { BigDecimal: "1.5E+3" }, tiny: { BigDecimal: "0.0000001" },
      micro: { BigDecimal: "0.000001" }, zero: { BigDecimal: "0.00" },
      nested: [{ Map: { a: [1.0, null], b: true } }], bytes: { Bytes: año } }
  expressions:
    - =${header.whole}
    - =${header.large}
    - =${header.below}
    - =${header.small}
    - =${header.milli}
    - =${header.negative}
    - =${header.nan}
    - =${header.infinite}
    - =${header.scaled}
    - =${header.exponent}
    - =${header.tiny}
    - =${header.micro}
    - =${header.zero}
    - =${header.nested}
    - =${header.bytes}

- name: converting
  message:
    headers: { word: abc, digits: "12", spaced: " 12", point: "2.5", truth: "TRUE",
      int: 5, long: { Long: 4294967297 }, double: -2.5, decimal: { BigDecimal: "100.50" },
      flag: true, list: [a], bytes: { Bytes: "12" }, date: { Date: 1000 } }
  expressions:
    - ${headerAs(word,String)}
    - ${headerAs(int,String)}
    - ${headerAs(long,String)}
    - ${headerAs(double,String)}
    - ${headerAs(decimal,String)}
    - ${headerAs(flag,String)}
    - ${headerAs(list,String)}
    - ${headerAs(bytes,String)}
    - ${headerAs(word,Integer)}
    - ${headerAs(digits,Integer)}
    - ${headerAs(spaced,Integer)}
    - ${headerAs(point,Integer)}
    - ${headerAs(truth,Integer)}
    - ${headerAs(int,Integer)}
    - ${headerAs(long,Integer)}
    - ${headerAs(double,Integer)}
    - ${headerAs(decimal,Integer)}
    - ${headerAs(flag,Integer)}
    - ${headerAs(list,Integer)}
    - ${headerAs(bytes,Integer)}
    - ${headerAs(date,Integer)}
    - ${headerAs(word,int)}
    - ${headerAs(digits,int)}
    - ${headerAs(spaced,int)}
    - ${headerAs(point,int)}
    - ${headerAs(truth,int)}
    - ${headerAs(int,int)}
    - ${headerAs(long,int)}
    - ${headerAs(double,int)}
    - ${headerAs(decimal,int)}
    - ${headerAs(flag,int)}
    - ${headerAs(list,int)}
    - ${headerAs(bytes,int)}
    - ${headerAs(date,int)}
    - ${headerAs(word,Long)}
    - ${headerAs(digits,Long)}
    - ${headerAs(spaced,Long)}
    - ${headerAs(point,Long)}
    - ${headerAs(truth,Long)}
    - ${headerAs(int,Long)}
    - ${headerAs(long,Long)}
    - ${headerAs(double,Long)}
    - ${headerAs(decimal,Long)}
    - ${headerAs(flag,Long)}
    - ${headerAs(list,Long)}
    - ${headerAs(bytes,Long)}
    - ${headerAs(date,Long)}
    - ${headerAs(word,Double)}
    - ${headerAs(digits,Double)}
    - ${headerAs(spaced,Double)}
    - ${headerAs(point,Double)}
    - ${headerAs(truth,Double)}
    - ${headerAs(int,Double)}
    - ${headerAs(long,Double)}
    - ${headerAs(double,Double)}
    - ${headerAs(decimal,Double)}
    - ${headerAs(flag,Double)}
    - ${headerAs(list,Double)}
    - ${headerAs(bytes,Double)}
    - ${headerAs(date,Double)}
    - ${headerAs(word,Boolean)}
    - ${headerAs(digits,Boolean)}
    - ${headerAs(spaced,Boolean)}
    - ${headerAs(point,Boolean)}
    - ${headerAs(truth,Boolean)}
    - ${headerAs(int,Boolean)}
    - ${headerAs(long,Boolean)}
    - ${headerAs(double,Boolean)}
    - ${headerAs(decimal,Boolean)}
    - ${headerAs(flag,Boolean)}
    - ${headerAs(list,Boolean)}
    - ${headerAs(bytes,Boolean)}
    - ${headerAs(date,Boolean)}
    - ${headerAs(word,byte[])}
    - ${headerAs(digits,byte[])}
    - ${headerAs(spaced,byte[])}
    - ${headerAs(point,byte[])}
    - ${headerAs(truth,byte[])}
    - ${headerAs(int,byte[])}
    - ${headerAs(long,byte[])}
    - ${headerAs(double,byte[])}
    - ${headerAs(decimal,byte[])}
    - ${headerAs(flag,byte[])}
    - ${headerAs(list,byte[])}
    - ${headerAs(bytes,byte[])}
    - ${headerAs(date,byte[])}
    - ${headerAs(word,java.math.BigInteger)}
    - ${headerAs(digits,java.math.BigInteger)}
    - ${headerAs(spaced,java.math.BigInteger)}
    - ${headerAs(point,java.math.BigInteger)}
    - ${headerAs(truth,java.math.BigInteger)}
    - ${headerAs(int,java.math.BigInteger)}
    - ${headerAs(long,java.math.BigInteger)}
    - ${headerAs(double,java.math.BigInteger)}
    - ${headerAs(decimal,java.math.BigInteger)}
    - ${headerAs(flag,java.math.BigInteger)}
    - ${headerAs(list,java.math.BigInteger)}
    - ${headerAs(bytes,java.math.BigInteger)}
    - ${headerAs(date,java.math.BigInteger)}
    - ${headerAs(word,java.lang.Number)}
    - ${headerAs(digits,java.lang.Number)}
    - ${headerAs(spaced,java.lang.Number)}
    - ${headerAs(point,java.lang.Number)}
    - ${headerAs(truth,java.lang.Number)}
    - ${headerAs(int,java.lang.Number)}
    - ${headerAs(long,java.lang.Number)}
    - ${headerAs(double,java.lang.Number)}
    - ${headerAs(decimal,java.lang.Number)}
    - ${headerAs(flag,java.lang.Number)}
    - ${headerAs(list,java.lang.Number)}
    - ${headerAs(bytes,java.lang.Number)}
    - ${headerAs(date,java.lang.Number)}
    - ${headerAs(digits,java.util.Date)}
    - ${headerAs(int,java.util.Date)}
    - ${headerAs(long,java.util.Date)}
    - ${headerAs(point,java.math.BigDecimal)}
    - ${headerAs(double,java.math.BigDecimal)}
    - ${headerAs(word,java.util.List)}
    - ${headerAs(word,java.util.Map)}
    - ${headerAs(word,java.io.InputStream)}
    - ${headerAs(none,int)}
    - ${headerAs(none,boolean)}
    - ${headerAs(word,boolean)}
