// libFuzzer's entry: any text is refused with a message, or gives a program that runs. `make fuzz` builds it.
#include "base/error.h"
#include "rules/params.h"
#include "rules/streams.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace motesmith;
  try {
    const rules::Script script = rules::parse({"fuzz", std::string(data, data + size)});
    rules::Translation rules(rules::with_values(script, rules::values_of(script)), rules::small_vocabulary());
    const Graph follow = rules.reasoning(script.names_of(rules::Statement::Kind::output)).follow;
    std::vector<std::vector<float>> inputs;
    std::vector<const void*> addresses;
    for (const Value& input : follow.inputs)
      addresses.push_back(inputs.emplace_back(input->type.count(), 0.5F).data());
    Interpreter(compile(follow)).call(kRunEntry, addresses);
    for (const std::string& layer : script.names_of(rules::Statement::Kind::layer))
      rules.layer(layer, ops::input("x", floats({4})), {},
                  [](const std::string&, const Shape& shape, double, double) { return ops::zeros(shape); });
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
