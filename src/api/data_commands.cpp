#include <fmt/core.h>

#include "api/kinds.h"
#include "base/text.h"
#include "data/inspect.h"
#include "display/answer.h"
#include "target/board.h"
#include "task/init.h"
#include "task/task.h"

namespace motesmith::api {

Answer init(const Path& data, const std::string& board, const Path& task_file) {
  if (is_taken(task_file))
    throw InputError(task_file.string(), "the file exists already",
                     "Remove it, or give another name with --out.");
  if (!board.empty()) load_board(board);
  write_file(task_file, draft_task(data, task_file, board));
  const std::string file = shell_word(task_file.string());
  return answer(
      {{"task", task_file.string()}},
      fmt::format(
          "Wrote {0}. Read it through, then:\n  motesmith inspect {0}\n  motesmith search {0} --out run\n",
          file));
}

Answer inspect(const Path& source, const std::optional<Path>& data) {
  Task task = load_task(source);
  task.data.path = data.value_or(task.data.path);
  return handler_of(task.kind->name).inspect(task);
}

}  // namespace motesmith::api
