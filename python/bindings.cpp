#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "motesmith/motesmith.h"

namespace nb = nanobind;
namespace api = motesmith::api;

namespace {

// The GIL is released during a call. Callbacks take it again, and that is where Ctrl-C is raised.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

void bind_search(nb::module_& module) {
  nb::class_<api::Progress>(module, "Progress")
      .def_ro("share_done", &api::Progress::share_done)
      .def_ro("status", &api::Progress::status)
      .def_ro("trials", &api::Progress::trials);
  using Options = api::SearchOptions;
  nb::class_<Options>(module, "SearchOptions")
      .def(nb::init<>())
      .def_rw("source", &Options::source)
      .def_rw("out", &Options::out)
      .def_rw("board", &Options::board)
      .def_rw("time", &Options::time)
      .def_rw("trials", &Options::trials)
      .def_rw("strategy", &Options::strategy)
      .def_rw("jobs", &Options::jobs)
      .def_rw("seed", &Options::seed)
      .def_rw("ram", &Options::ram)
      .def_rw("flash", &Options::flash)
      .def_rw("latency", &Options::latency)
      .def_rw("energy", &Options::energy)
      .def_rw("load", &Options::load)
      .def_rw("trusts", &Options::trusts)
      .def_rw("cluster", &Options::cluster)
      .def_rw("python", &Options::python)
      .def_rw("on_warning", &Options::on_warning)
      .def_rw("on_progress", &Options::on_progress);
  module.def("search", &api::search, Unlocked());
}

void bind_tuner(nb::module_& module) {
  nb::class_<api::Tuner::Question>(module, "Question")
      .def_ro("ticket", &api::Tuner::Question::ticket)
      .def_ro("params", &api::Tuner::Question::params);
  nb::class_<api::Tuner>(module, "Tuner")
      .def(nb::init<const api::Path&, const api::Path&>())
      .def("ask", &api::Tuner::ask, Unlocked())
      .def("tell", &api::Tuner::tell, Unlocked());
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own signature
NB_MODULE(_core, module) {
  const nb::exception<motesmith::InputError> input_error(module, "InputError", PyExc_ValueError);
  const nb::exception<motesmith::NothingFits> nothing_fits(module, "NothingFits", PyExc_RuntimeError);
  nb::class_<api::Answer>(module, "Answer")
      .def_ro("json", &api::Answer::json)
      .def_ro("text", &api::Answer::text)
      .def_ro("warnings", &api::Answer::warnings);
  bind_search(module);
  bind_tuner(module);
  module.def("version", &api::version);
  module.def("show", &api::show, Unlocked());
  module.def(
      "report",
      [](const api::Path& run, bool in_python, bool trusts) {
        return api::report(run, in_python ? api::Reader::in_python : api::Reader::at_a_shell, trusts);
      },
      Unlocked());
  module.def(
      "predict",
      [](const api::Path& run, const api::Path& file, const std::string& on, bool trusts,
         const std::vector<std::string>& changes, const std::vector<api::Path>& normal_files) {
        return api::predict({.run = run,
                             .files = {file},
                             .on = on,
                             .trusts = trusts,
                             .changes = changes,
                             .normal_files = normal_files});
      },
      Unlocked());
  module.def(
      "retune",
      [](const api::Path& source, const api::Path& run, const api::Path& out, bool trusts) {
        return api::retune({.source = source, .run = run, .out = out, .trusts = trusts});
      },
      Unlocked());
  module.def(
      "export",
      [](const api::Path& run, const api::Path& out, std::optional<int> trial, const std::string& format,
         const std::string& name, bool trusts, const std::vector<std::string>& changes) {
        return api::export_program({run, out, trial, format, name, trusts, changes});
      },
      nb::arg("run"), nb::arg("out"), nb::arg("trial").none(), nb::arg("format"), nb::arg("name"),
      nb::arg("trusts"), nb::arg("changes"), Unlocked());
}
