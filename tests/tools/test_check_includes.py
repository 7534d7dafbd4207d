from check_includes import op_name_comparisons, twice_defined, violations


def test_names_includes_that_go_the_wrong_way(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text("motesmith_module(low)\nmotesmith_module(high low)\n")
    for path in ("src/low/a.cpp", "src/high/b.h", "app/main.cpp"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text('#include "low/a.h"\n#include "high/b.h"\n')
    assert list(violations(tmp_path)) == [
        "src/low/a.cpp:2: src/low may not use high",
        "app/main.cpp:1: app may not use low",
        "app/main.cpp:2: app may not use high",
    ]


def test_names_a_type_that_two_headers_define_in_one_namespace(tmp_path):
    (tmp_path / "src").mkdir()
    for name, space in ("a", "one"), ("b", "one::two"), ("c", "one"):
        (tmp_path / f"src/{name}.h").write_text(f"namespace {space} {{\nstruct Place {{}};\n}}\n")
    assert list(twice_defined(tmp_path)) == ["src/c.h: src/a.h defines one::Place too"]


def test_names_comparisons_of_an_ops_name(tmp_path):
    compared = [
        'if (node->op->name == "conv") return;',
        'return "conv" != node.op->name;',
        'return node->op->name.ends_with("_pool");',
        'return node.op->name.find("fixed") != npos;',
        "writers.at(node->op->name);",
        'return node.op == "dense";',
        'return node->op == find_op("dense");',
    ]
    allowed = ["print(node->op->name);", "return is_op(node, ops::kConv);"]
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.cpp").write_text("\n".join(compared + allowed))
    assert [int(line.split(":")[1]) for line in op_name_comparisons(tmp_path)] == [1, 2, 3, 4, 5, 6, 7]
