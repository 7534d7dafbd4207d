#include "target/image.h"

#include <fmt/core.h>
#include <libelf.h>

#include <algorithm>
#include <memory>
#include <span>

#include "base/error.h"

namespace motesmith {
namespace {

using Addresses = std::map<std::string, uint32_t>;

template <class T>
T* checked(T* result) {
  if (!result) throw std::runtime_error(fmt::format("cannot read the linked image: {}", elf_errmsg(-1)));
  return result;
}

void read_flash(Elf* elf, std::span<const std::byte> file, Image& image) {
  const std::span segments(checked(elf32_getphdr(elf)), checked(elf32_getehdr(elf))->e_phnum);
  image.flash_origin = std::ranges::find(segments, PT_LOAD, &Elf32_Phdr::p_type)->p_paddr;
  for (const Elf32_Phdr& segment : segments) {
    if (segment.p_type != PT_LOAD || segment.p_filesz == 0) continue;
    ensure(segment.p_paddr >= image.flash_origin, "an image's first segment is its lowest");
    const size_t offset = segment.p_paddr - image.flash_origin;
    image.flash.resize(std::max(image.flash.size(), offset + segment.p_filesz));
    std::ranges::copy(file.subspan(segment.p_offset, segment.p_filesz), image.flash.data() + offset);
  }
}

Addresses read_symbols(Elf* elf, Elf_Scn* section, Image& image) {
  const Elf_Data* data = checked(elf_getdata(section, nullptr));
  const size_t names = checked(elf32_getshdr(section))->sh_link;
  Addresses addresses;
  for (const Elf32_Sym& symbol :
       std::span(static_cast<const Elf32_Sym*>(data->d_buf), data->d_size / sizeof(Elf32_Sym))) {
    const char* name = checked(elf_strptr(elf, names, symbol.st_name));
    addresses[name] = symbol.st_value;
    if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC) {
      image.functions[symbol.st_value & ~1U] = {name, symbol.st_size};
    }
  }
  return addresses;
}

}  // namespace

void Image::fill_in(const std::string& name, const Bytes& values) {
  const auto found = addresses.find(name);
  if (found == addresses.end()) return;
  const size_t offset = found->second - flash_origin;
  ensure(offset + values.size() <= flash.size(), "a constant lies in flash");
  std::ranges::copy(values, flash.data() + offset);
}

std::string Image::place_of(uint32_t address) const {
  if (auto after = functions.upper_bound(address); after != functions.begin()) {
    const auto& [first, function] = *--after;
    if (address - first < function.bytes) return function.name;
  }
  return fmt::format("{:#010x}", address);
}

Image read_image(const fs::path& elf_file) {
  static const bool library_ready = elf_version(EV_CURRENT) != EV_NONE;
  ensure(library_ready, "libelf knows the current ELF version");
  std::string file = read_file(elf_file);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(checked(elf_memory(file.data(), file.size())), elf_end);

  Image image;
  read_flash(elf.get(), std::as_bytes(std::span(file)), image);
  image.model_flash_bytes = std::ssize(image.flash);

  Addresses& addresses = image.addresses;
  const size_t section_names = checked(elf32_getehdr(elf.get()))->e_shstrndx;
  for (Elf_Scn* section = elf_nextscn(elf.get(), nullptr); section;
       section = elf_nextscn(elf.get(), section)) {
    const Elf32_Shdr& header = *checked(elf32_getshdr(section));
    const std::string_view name = checked(elf_strptr(elf.get(), section_names, header.sh_name));
    if (name == ".harness") image.model_flash_bytes -= header.sh_size;
    if (header.sh_type == SHT_SYMTAB) addresses = read_symbols(elf.get(), section, image);
  }

  image.statics_origin = addresses.at("motesmith_statics");
  image.static_bytes = addresses.at("motesmith_statics_end") - image.statics_origin;
  image.start = addresses.at("motesmith_start");
  image.halt = addresses.at("motesmith_halt");
  if (!addresses.contains("motesmith_manifest")) return image;
  const size_t manifest_offset = addresses.at("motesmith_manifest") - image.flash_origin;
  image.manifest = from_bytes<Manifest>(std::span(image.flash).subspan(manifest_offset, sizeof(Manifest)))[0];
  if (addresses.contains("model_window")) image.static_window_bytes = image.manifest.window_bytes;
  return image;
}

}  // namespace motesmith
