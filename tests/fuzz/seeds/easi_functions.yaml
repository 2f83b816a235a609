!FunctionMap
map:
  mu: |
    r = sqrt(x*x + pow(z + 900, 2.));
    if (r < 400 && (y > 0 || x == 1)) { return 1.2e10; } else if (r < 800) { r = -r; } else { r = 0; }
    return 1e10 + r;
  a: return 1;
components: !LuaMap
  returns: [mu]
  function: |
    function f(p)
      local sum = 0
      for i = 1, 3 do sum = sum + math.tanh(p.a * i) end
      return {mu = p["mu"] + sum}
    end
