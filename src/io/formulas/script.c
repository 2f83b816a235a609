#include "formulas/script.h"

#include "base/alloc.h"
#include "formulas/functions.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STATES = 256, MOST_BYTES = SCRIPT_MAX_MIB << 20 };

/* Comparing two strings is one instruction, however long they are. */
enum { MOST_STRING_BYTES = 1024 };

/* What a script may keep between two points, beside its own code. A file may have many scripts. */
enum { MOST_KEPT_BYTES = 256 << 10, CODE_PER_CHARACTER = 32 };

/* One point in so many is evaluated twice, to find a script that remembers the points before. */
enum { CALLS_PER_CHECK = 64 };

/* What an interpreter keeps on its stack. */
enum { KEPT_CHUNK = 1, KEPT_FUNCTION, KEPT_GLOBALS, KEPT_INHERITANCE, KEPT_COUNT = KEPT_INHERITANCE };

/* One thread's Lua. */
typedef struct interpreter {
  const script *script;
  lua_State *lua;
  size_t held, taken; /* Bytes: now, and in sum during this call, since copying long strings takes few instructions. */
  size_t most_kept;
  int64_t calls;
  const double *inputs;
  double *outputs;
} interpreter;

struct script {
  char *text;
  bool is_pure;
  name_list inputs, outputs;
  struct seat {
    atomic_bool is_taken;
    interpreter *interpreter;
    char own_cache_line[48];
  } seats[MOST_STATES];
};

int name_list_find(const name_list *list, const char *name) {
  for (int i = 0; i < list->count; i++) {
    if (strcmp(list->names[i], name) == 0) return i;
  }
  return -1;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  interpreter *it = context;
  if (block == NULL && old_size == LUA_TSTRING && size > MOST_STRING_BYTES) return NULL;
  if (block == NULL) old_size = 0;
  if (size == 0) {
    free(block);
    it->held -= old_size;
    return NULL;
  }
  const size_t more = size > old_size ? size - old_size : 0;
  if (more > MOST_BYTES - it->held || it->taken > 4 * (size_t)MOST_BYTES) return NULL;
  void *moved = realloc(block, size);
  if (moved == NULL) return NULL;
  it->held = it->held - old_size + size;
  it->taken += more;
  return moved;
}

static interpreter *interpreter_of(lua_State *lua) {
  void *context = NULL;
  lua_getallocf(lua, &context);
  return context;
}

static void stop(lua_State *lua, lua_Debug *place) {
  (void)place;
  luaL_error(lua, "it is stopped after %d instructions; does a loop never end?", (int)SCRIPT_MAX_INSTRUCTIONS);
}

static int call_function(lua_State *lua) {
  const math_function *f = &math_functions[lua_tointeger(lua, lua_upvalueindex(1))];
  const double x = luaL_checknumber(lua, 1);
  lua_pushnumber(lua, f->of_one != NULL ? f->of_one(x) : f->of_two(x, luaL_checknumber(lua, 2)));
  return 1;
}

/* Random numbers would differ between ranks and threads. */
static void open_math(lua_State *lua) {
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
  lua_pushnil(lua);
  lua_setfield(lua, -2, "random");
  lua_pushnil(lua);
  lua_setfield(lua, -2, "randomseed");
  for (const math_function *f = math_functions; f->name != NULL; f++) {
    if (f->of_one == NULL && f->of_two == NULL) continue;
    lua_pushinteger(lua, f - math_functions);
    lua_pushcclosure(lua, call_function, 1);
    lua_setfield(lua, -2, f->name);
  }
  lua_pop(lua, 1);
}

/* Gives the chunk, and so all its functions, an empty table of globals that inherits those of the start. */
static void renew_globals(lua_State *lua) {
  lua_newtable(lua);
  lua_pushvalue(lua, KEPT_INHERITANCE);
  lua_setmetatable(lua, -2);
  lua_copy(lua, -1, KEPT_GLOBALS);
  lua_setupvalue(lua, KEPT_CHUNK, 1);
}

/* Returns the values to keep. */
static int load(lua_State *lua) {
  const char *text = interpreter_of(lua)->script->text;
  open_math(lua);
  const int loaded = luaL_loadbufferx(lua, text, strlen(text), "=line", "t");
  if (loaded != LUA_OK) return lua_error(lua);
  lua_pushvalue(lua, KEPT_CHUNK);
  lua_call(lua, 0, 0);
  if (lua_getglobal(lua, "f") != LUA_TFUNCTION) return luaL_error(lua, "it defines no function f");
  lua_pushnil(lua);
  lua_newtable(lua);
  lua_pushglobaltable(lua);
  lua_setfield(lua, -2, "__index");
  renew_globals(lua);
  return KEPT_COUNT;
}

/* Takes the kept values, and returns them. */
static int call(lua_State *lua) {
  const interpreter *it = interpreter_of(lua);
  const name_list *in = &it->script->inputs, *out = &it->script->outputs;
  lua_pushnil(lua);
  if (lua_next(lua, KEPT_GLOBALS)) renew_globals(lua);
  lua_pushvalue(lua, KEPT_FUNCTION);
  lua_createtable(lua, in->count, in->count);
  for (int i = 0; i < in->count; i++) {
    lua_pushnumber(lua, it->inputs[i]);
    lua_rawseti(lua, -2, i + 1);
    lua_pushnumber(lua, it->inputs[i]);
    lua_setfield(lua, -2, in->names[i]);
  }
  lua_call(lua, 1, 1);
  if (!lua_istable(lua, -1)) return luaL_error(lua, "f returns no table");
  for (int i = 0; i < out->count; i++) {
    int is_number = false;
    lua_getfield(lua, -1, out->names[i]);
    it->outputs[i] = lua_tonumberx(lua, -1, &is_number);
    if (!is_number) return luaL_error(lua, "it returns no number for '%s'", out->names[i]);
    lua_pop(lua, 1);
  }
  lua_settop(lua, KEPT_COUNT);
  return KEPT_COUNT;
}

static status explain(lua_State *lua, int outcome, error *err) {
  const char *cause = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "it fails";
  if (outcome == LUA_ERRMEM)
    return fail(err, BAD_INPUT, "it needs over %d MiB of memory, or a long string", SCRIPT_MAX_MIB);
  if (strncmp(cause, "line:", strlen("line:")) == 0) return fail(err, BAD_INPUT, "in its line %.300s", cause + 5);
  return fail(err, BAD_INPUT, "%.300s", cause);
}

/* Runs `load` or `call` on the stack's values. After a failure the interpreter is of no more use. */
static status protect(interpreter *it, lua_CFunction work, error *err) {
  lua_State *lua = it->lua;
  it->taken = 0;
  lua_sethook(lua, stop, LUA_MASKCOUNT, SCRIPT_MAX_INSTRUCTIONS);
  lua_pushcfunction(lua, work);
  lua_insert(lua, 1);
  const int outcome = lua_pcall(lua, lua_gettop(lua) - 1, KEPT_COUNT, 0);
  if (outcome != LUA_OK) return explain(lua, outcome, err);
  if (it->held > it->most_kept) lua_gc(lua, LUA_GCCOLLECT, 0);
  if (it->held <= it->most_kept) return OK;
  return fail(err, BAD_INPUT, "it keeps over %d KiB of data; give those as a table or a grid", MOST_KEPT_BYTES >> 10);
}

static status start(const script *s, interpreter **out, error *err) {
  interpreter *it = alloc_array(1, sizeof *it);
  *out = it;
  if (it == NULL) return fail_memory(err);
  it->script = s;
  it->most_kept = MOST_KEPT_BYTES + CODE_PER_CHARACTER * strlen(s->text);
  it->lua = lua_newstate(allocate, it);
  if (it->lua == NULL) return fail_memory(err);
  TRY(protect(it, load, err));
  lua_sethook(it->lua, NULL, 0, 0);
  return OK;
}

static void dismiss(struct seat *seat) {
  if (seat->interpreter != NULL && seat->interpreter->lua != NULL) lua_close(seat->interpreter->lua);
  free(seat->interpreter);
  seat->interpreter = NULL;
}

/* A thread comes back to the seat that it had last. */
static struct seat *take_seat(script *s) {
  static _Thread_local int habit;
  while (atomic_exchange_explicit(&s->seats[habit].is_taken, true, memory_order_acquire))
    habit = (habit + 1) % MOST_STATES;
  return &s->seats[habit];
}

static status create(const char *lua, bool is_pure, const name_list *inputs, const name_list *outputs, script **out,
                     error *err) {
  script *s = alloc_array(1, sizeof *s);
  *out = s;
  if (s == NULL) return fail_memory(err);
  s->is_pure = is_pure;
  s->inputs = *inputs;
  s->outputs = *outputs;
  s->text = strdup(lua);
  return s->text != NULL ? start(s, &s->seats[0].interpreter, err) : fail_memory(err);
}

status script_create(const char *lua, const name_list *inputs, const name_list *outputs, script **out, error *err) {
  return create(lua, false, inputs, outputs, out, err);
}

status script_create_pure(const char *lua, const name_list *inputs, script **out, error *err) {
  return create(lua, true, inputs, &(name_list){0}, out, err);
}

static status evaluate_pure(interpreter *it, const double *inputs, double *output, error *err) {
  lua_State *lua = it->lua;
  const int count = it->script->inputs.count;
  it->taken = 0;
  if (!lua_checkstack(lua, 1 + count)) return fail_memory(err);
  lua_pushvalue(lua, KEPT_FUNCTION);
  for (int i = 0; i < count; i++) lua_pushnumber(lua, inputs[i]);
  const int outcome = lua_pcall(lua, count, 1, 0);
  if (outcome != LUA_OK) return explain(lua, outcome, err);
  int is_number = false;
  *output = lua_tonumberx(lua, -1, &is_number);
  lua_pop(lua, 1);
  return is_number ? OK : fail(err, BAD_INPUT, "it returns no number");
}

static status evaluate(interpreter *it, const double *inputs, double *outputs, error *err) {
  it->inputs = inputs;
  it->outputs = outputs;
  TRY(protect(it, call, err));
  if (it->calls++ % CALLS_PER_CHECK != 0) return OK;
  double again[SCRIPT_MAX_NAMES];
  it->outputs = again;
  const status st = protect(it, call, err);
  it->outputs = NULL;
  if (st != OK || memcmp(again, outputs, (size_t)it->script->outputs.count * sizeof *again) == 0) return st;
  return fail(err, BAD_INPUT, "it gives two answers at one point; let it change nothing outside its function");
}

status script_run(script *s, const double *inputs, double *outputs, error *err) {
  struct seat *seat = take_seat(s);
  status st = seat->interpreter == NULL ? start(s, &seat->interpreter, err) : OK;
  if (st == OK) st = (s->is_pure ? evaluate_pure : evaluate)(seat->interpreter, inputs, outputs, err);
  if (st != OK) dismiss(seat);
  atomic_store_explicit(&seat->is_taken, false, memory_order_release);
  return st;
}

void script_destroy(script *s) {
  if (s == NULL) return;
  for (int i = 0; i < MOST_STATES; i++) dismiss(&s->seats[i]);
  free(s->text);
  free(s);
}
