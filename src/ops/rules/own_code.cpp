#include <dlfcn.h>
#include <fmt/core.h>

#include <mutex>

#include "base/error.h"
#include "base/process.h"
#include "ops/define.h"
#include "ops/rules/symbolic.h"

namespace motesmith::ops {
namespace {

using OwnFunction = void (*)(const float* x, int32_t count, const float* params, float* state, float* out);

OwnFunction built_for_host(const std::string& function, const std::string& source) {
  const TemporaryFolder folder;
  folder.write("own.c", "#include <stdint.h>\n" + own_declaration(function) + source);
  const ProcessResult built =
      run_tool(compiler_command({"cc", "-std=c99", "-O2", "-ffp-contract=off", "-shared", "-fPIC",
                                 "-Wl,-z,defs", "-Wl,-Bsymbolic", "own.c", "-lm", "-o", "own.so"},
                                folder.path()),
               "A function of your own needs a C compiler for this computer: sudo apt-get install gcc");
  const std::string place = "functions." + function;
  if (!built.succeeded())
    throw InputError(place, "it does not compile:\n" + built.errors, "Fix the errors in that file.");
  // The library stays loaded, since any program may still call it.
  void* library = dlopen((folder.path() / "own.so").c_str(), RTLD_NOW);
  if (!library) throw InputError(place, dlerror(), "Set TMPDIR to a folder that programs may run from.");
  // dlsym would also find a function of that name in the C library, so the owner is checked.
  void* found = dlsym(library, function.c_str());
  Dl_info owner{};
  if (!found || dladdr(found, &owner) == 0 || !std::string_view(owner.dli_fname).ends_with("own.so"))
    throw InputError(place, "its file does not define it", "Define " + own_declaration(function));
  return reinterpret_cast<OwnFunction>(found);
}

OwnFunction on_host(const std::string& function, const std::string& source) {
  static std::mutex mutex;
  static std::map<std::pair<std::string, std::string>, OwnFunction> built;
  const std::lock_guard lock(mutex);
  OwnFunction& known = built[{function, source}];
  return known ? known : known = built_for_host(function, source);
}

// The host compiles the user's code only at the first call, so an export needs no compiler.
Call call_of(const Node& node, const Place& x, int count, const Place& params, const Place& state,
             const Place& out) {
  const std::string &function = node.text("function"), &source = node.text("source");
  const auto invoke = [function, source, code = OwnFunction()](const ArgumentValue* given) mutable {
    if (!code) code = on_host(function, source);
    const auto floats_at = [&](int index) { return static_cast<float*>(given[index].pointer); };
    code(floats_at(0), given[1].integer, floats_at(2), floats_at(3), floats_at(4));
  };
  return {
      kOwnPrefix + function,
      invoke,
      {Pointer{x, "float"}, count, Pointer{params, "float"}, Pointer{state, "float"}, Pointer{out, "float"}},
      source};
}

Attributes attributes_of(const OwnCode& code) {
  return {{"function", code.function}, {"source", code.source}, {"outputs", code.outputs}};
}

}  // namespace

extern const Op kOwnCall{
    .name = "own_call",
    .inputs = 2,
    .type =
        [](const Node& node) {
          float_input(node, 1);
          return float_input(node).with_shape({node.integer("outputs")});
        },
    .lower =
        [](const Node& node, Lowering& to) {
          to.call(call_of(node, to.in(0), node.in(0).count(), to.in(1), to.scratch(floats({1})), to.out()));
        },
};

extern const Op kOwnStep{
    .name = "own_step",
    .inputs = 3,
    .type =
        [](const Node& node) {
          node.require(
              node.inputs[0]->op->role == Role::variable && node.in(0).count() > node.integer("outputs"),
              "needs a state variable of its size");
          return float_input(node);
        },
    .lower =
        [](const Node& node, Lowering& to) {
          const Place state = to.in(0) + node.integer("outputs") * static_cast<int>(sizeof(float));
          to.call(call_of(node, to.in(1), node.in(1).count(), to.in(2), state, to.in(0)));
          to.alias(to.in(0));
        },
    .role = Role::assigns,
};

void check_builds(const OwnCode& code) { on_host(code.function, code.source); }

Value own_call(const OwnCode& code, const Value& x, const Value& params) {
  return make({&kOwnCall, {x, params}, attributes_of(code)});
}

Value own_step(const std::string& name, const OwnCode& code, const Value& x, const Value& params) {
  return make(
      {&kOwnStep, {variable(name, floats({code.outputs + code.state})), x, params}, attributes_of(code)});
}

}  // namespace motesmith::ops
