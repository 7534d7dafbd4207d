#include "emulator/machine.h"

#include <fmt/core.h>
#include <unicorn/unicorn.h>

#include <cstring>
#include <stdexcept>
#include <utility>

namespace motesmith {
namespace {

constexpr uint32_t kAreaSpacing = 128 << 20;
constexpr uint32_t kFirstArea = 0x60000000;

void check(uc_err error) {
  if (error != UC_ERR_OK) throw std::runtime_error(fmt::format("Unicorn: {}", uc_strerror(error)));
}

uc_engine* open_engine(const Core::Traits& traits) {
  uc_engine* engine = nullptr;
  check(uc_open(static_cast<uc_arch>(traits.instruction_set.architecture),
                static_cast<uc_mode>(traits.instruction_set.mode), &engine));
  check(uc_ctl_set_cpu_model(engine, traits.unicorn_model));
  return engine;
}

Ram lay_out(const EmulatorJob& job) {
  const Manifest& manifest = job.image.manifest;
  // A call starts with the stack pointer on a multiple of 8.
  const uint32_t stack_bytes = job.stack_room_bytes / 8 * 8;
  return {.workspace = {"workspace", kFirstArea, manifest.workspace_bytes},
          .stack = {"stack", kFirstArea + kAreaSpacing, stack_bytes},
          .state = {"state", kFirstArea + 2 * kAreaSpacing,
                    job.workload.stream.empty() ? 0 : manifest.state_bytes},
          .statics = {"statics", job.image.statics_origin, job.image.static_bytes},
          .sample = {"sample", kFirstArea + 3 * kAreaSpacing,
                     std::max(manifest.sample_bytes * job.workload.block, manifest.fix_bytes)},
          .block_call = {"block's call", kFirstArea + 4 * kAreaSpacing, sizeof(BlockCall)}};
}

}  // namespace

// These are Unicorn's callbacks, which must not throw.
struct Hooks {
  static void block(uc_engine*, uint64_t address, uint32_t bytes, Machine* machine) {
    machine->enter_block(address, bytes);
  }

  static void flash_read(uc_engine*, uc_mem_type, uint64_t address, int bytes, int64_t, Machine* machine) {
    machine->counter_.read_flash(address, bytes);
  }

  static bool refused_access(uc_engine*, uc_mem_type type, uint64_t address, int bytes, int64_t value,
                             Machine* machine) {
    if (type == UC_MEM_WRITE_PROT && machine->store(address, bytes, value)) return true;
    const bool write = type == UC_MEM_WRITE_PROT || type == UC_MEM_WRITE_UNMAPPED;
    const char* access = write ? "write to" : type == UC_MEM_READ_UNMAPPED ? "read of" : "jump to";
    machine->stop(Outcome::fault, fmt::format("{} {}", access, machine->describe(address)));
    return false;
  }

  static void exception(uc_engine*, uint32_t number, Machine* machine) {
    machine->stop(Outcome::fault, machine->instruction_set_.describe_exception(number));
  }

  template <class Callback>
  static void add(Machine& machine, int type, Callback* callback, uint32_t first = 1, uint32_t last = 0) {
    uc_hook handle = 0;
    check(uc_hook_add(machine.engine_.get(), &handle, type, reinterpret_cast<void*>(callback), &machine,
                      first, last));
  }
};

Machine::Machine(const EmulatorJob& job)
    : core_(make_core(job.core)),
      instruction_set_(core_->traits().instruction_set),
      image_(job.image),
      flash_pages_(image_.flash),
      ram_(lay_out(job)),
      counter_(*core_, image_, job.flash_timing),
      engine_(open_engine(core_->traits()), [](uc_engine* engine) { uc_close(engine); }),
      stack_top_(ram_.stack.end()),
      stack_lowest_(stack_top_) {
  const uint32_t flash_bytes = whole_pages(image_.flash.size());
  flash_pages_.resize(flash_bytes);
  check(uc_mem_map_ptr(engine_.get(), image_.flash_origin, flash_bytes, UC_PROT_READ | UC_PROT_EXEC,
                       flash_pages_.data()));
  // RAM is mapped read-only, so that every write comes to store(). That checks it to the byte, and is
  // faster than Unicorn's own stores, each of which searches for translated code to discard.
  for (Area* area :
       {&ram_.workspace, &ram_.stack, &ram_.state, &ram_.statics, &ram_.sample, &ram_.block_call}) {
    const std::span<std::byte> pages = area->pages();
    if (pages.empty()) continue;
    // Only a region that has lost its write permission skips Unicorn's store after ours.
    check(uc_mem_map_ptr(engine_.get(), area->origin(), pages.size(), UC_PROT_READ | UC_PROT_WRITE,
                         pages.data()));
    check(uc_mem_protect(engine_.get(), area->origin(), pages.size(), UC_PROT_READ));
  }
  Hooks::add(*this, UC_HOOK_BLOCK, Hooks::block);
  Hooks::add(*this, UC_HOOK_MEM_READ, Hooks::flash_read, image_.flash_origin,
             image_.flash_origin + flash_bytes - 1);
  Hooks::add(*this, UC_HOOK_MEM_INVALID, Hooks::refused_access);
  Hooks::add(*this, UC_HOOK_INTR, Hooks::exception);
}

uint32_t Machine::call(uint32_t function, std::initializer_list<uint32_t> arguments, int64_t cycle_limit) {
  const uint32_t tag = instruction_set_.code_tag;
  int reg = instruction_set_.first_argument;
  for (const uint32_t argument : arguments) set(reg++, argument);
  set(instruction_set_.stack_pointer, stack_top_);
  set(instruction_set_.return_address, image_.halt | tag);
  cycle_limit_ = cycle_limit;
  block_address_ = function & ~tag;
  counter_.begin_call();

  const uint32_t halt = image_.halt & ~tag;
  const uc_err error = uc_emu_start(engine_.get(), function | tag, halt, 0, 0);
  counter_.end_call();
  if (error == UC_ERR_INSN_INVALID) stop(Outcome::fault, "undefined instruction");
  if (error != UC_ERR_OK || get(instruction_set_.program_counter) != halt)
    stop(Outcome::fault, "processor exception");
  if (counter_.cycles() > cycle_limit_) stop_at_cycle_limit();
  if (stop_) throw Stop(*stop_);
  return get(instruction_set_.first_argument);
}

std::optional<Bytes> Machine::read(uint32_t address, uint32_t bytes) const {
  Bytes contents(bytes);
  if (uc_mem_read(engine_.get(), address, contents.data(), bytes) != UC_ERR_OK) return std::nullopt;
  return contents;
}

uint32_t Machine::take_stack_bytes() { return stack_top_ - std::exchange(stack_lowest_, stack_top_); }

void Machine::enter_block(uint32_t address, uint32_t bytes) {
  if (stop_ || address - image_.flash_origin >= flash_pages_.size()) return;
  block_address_ = address;
  const Block& block = counter_.enter(address, bytes);
  // The stack pointer is tracked, and not just the writes, since an interrupt would push below a frame's
  // unwritten part.
  if (block.stack_depth > 0 || stack_pointer_was_set_) {
    reach_stack(int64_t{get(instruction_set_.stack_pointer)} - block.stack_depth);
  }
  stack_pointer_was_set_ = block.sets_stack_pointer;
  if (counter_.cycles() > cycle_limit_) stop_at_cycle_limit();
}

bool Machine::store(uint32_t address, int bytes, int64_t value) {
  for (Area* area : {&ram_.workspace, &ram_.stack, &ram_.state, &ram_.statics, &ram_.block_call}) {
    if (!area->holds(address, bytes)) continue;
    std::memcpy(area->at(address), &value, bytes);
    if (area == &ram_.stack) reach_stack(address);
    return true;
  }
  return false;
}

void Machine::reach_stack(int64_t address) {
  if (address >= stack_lowest_) return;
  stack_lowest_ = std::max<int64_t>(address, ram_.stack.origin());
  if (address < ram_.stack.origin()) stop(Outcome::fault, "stack overflow");
}

std::string Machine::describe(uint32_t address) const {
  if (address - image_.flash_origin < flash_pages_.size()) return "flash";
  for (const Area* area : {&ram_.workspace, &ram_.stack, &ram_.state, &ram_.statics, &ram_.sample}) {
    const int64_t offset = int64_t{address} - area->origin();
    if (std::abs(offset) < kAreaSpacing / 2) {
      return fmt::format("byte {} of the {}-byte {}", offset, area->end() - area->origin(), area->name());
    }
  }
  return fmt::format("address {:#010x}", address);
}

// Only the first cause is reported.
void Machine::stop(Outcome outcome, const std::string& cause) {
  if (!stop_) stop_ = Stop{outcome, fmt::format("{} in {}", cause, image_.place_of(block_address_))};
  uc_emu_stop(engine_.get());
}

void Machine::stop_at_cycle_limit() {
  stop(Outcome::out_of_cycles, fmt::format("over {} cycles", cycle_limit_));
}

uint32_t Machine::get(int reg) const {
  uint32_t value = 0;
  uc_reg_read(engine_.get(), reg, &value);
  return value;
}

void Machine::set(int reg, uint32_t value) { check(uc_reg_write(engine_.get(), reg, &value)); }

}  // namespace motesmith
