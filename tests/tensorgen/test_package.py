"""usage: test_package.py FOLDER

The Python package tensorgen, which is in that folder, against NumPy and SciPy.
"""

import os
import pickle
import signal
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal

SOURCE = Path(os.environ["SOURCE_DIR"])
FOLDER = sys.argv.pop(1)
sys.dont_write_bytecode = True
sys.path[:0] = [FOLDER, str(SOURCE / "examples/tensorgen")]
os.environ.update(TENSORGEN_CACHE="cache", PYTHONPATH=FOLDER, OMP_WAIT_POLICY="passive", OPENBLAS_NUM_THREADS="1")
os.environ.pop("CC", None)

import assemble  # noqa: E402
import soap_film  # noqa: E402

import tensorgen  # noqa: E402

FILE = SOURCE / "tests/tensorgen/package.tg"
PROGRAM = tensorgen.compile(FILE)
SINGLE = tensorgen.compile(str(FILE), precision="single", arch="portable")
VARIANTS = [(PROGRAM, np.float64), (tensorgen.compile(FILE, backend="reference"), np.float64), (SINGLE, np.float32)]
N, RECORDS = 45, 13
SCALE = "param a = 2; batched x; kernel k(readwrite x) { x = a * x; }"
rng = np.random.default_rng(1)


def draw(*shape, dtype=np.float64):
    """Sums and products of a few of these are exact, in single precision too."""
    return (rng.integers(-16, 17, shape) / 4).astype(dtype)


def dense_arguments():
    return {"x": draw(N, 2, 3), "weight": draw(3), "offset": 0.5, "gain": draw(N)}


def dense(x, weight, offset, gain):
    return np.einsum("e,eij,j->ei", gain, x, weight) + offset


def python(code, **environment):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.Popen(command, env={**os.environ, **environment}, stdout=subprocess.PIPE, start_new_session=True)


def output_of(process):
    try:
        return process.communicate(timeout=200)[0].decode()
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise


class Results(unittest.TestCase):
    def test_dense_products_for_any_number_of_elements(self):
        for program, dtype in VARIANTS:
            for n in (0, 1, N):
                given = {**dense_arguments(), "x": draw(n, 2, 3), "gain": draw(n)}
                y = program["dense"](**given)["y"]
                assert_array_equal(y, dense(**given).astype(dtype), strict=True)

    def test_any_layout_and_type_is_read(self):
        given = {**dense_arguments(), "x": rng.integers(0, 2, (N, 2, 3))}
        x = given["x"]
        unaligned = np.zeros(8 * x.size + 1, np.uint8)[1:].view(float).reshape(x.shape)
        unaligned[:] = x
        forms = [x.astype(t) for t in ("f4", ">f8", ">f4", "i1", ">i2", "i4", "u1", "u2", "u4", "u8", "?")]
        forms += [(-x).astype(t) for t in ("i1", "i2", ">i4", "i8")]
        forms += [x.tolist(), np.asfortranarray(x, float), x[::-1] * 1.0, (x * 1.0)[::-1, :, ::-1], unaligned]
        for form in [*forms, np.broadcast_to(2.0, x.shape)]:
            given["x"] = form
            assert_array_equal(PROGRAM["dense"](**given)["y"], dense(**given))

    def test_a_view_is_changed_in_place_and_nothing_beside_it(self):
        for dtype in ("<f8", ">f8"):
            given, whole = dense_arguments(), np.full((N, 5), 7, dtype)
            view = whole[::-1, 1::2]
            self.assertIs(PROGRAM["dense"](**given, y=view)["y"], view)
            assert_array_equal(view, dense(**given))
            assert_array_equal(whole[:, ::2], 7)

    def test_an_increment_and_its_adjoint(self):
        node = rng.integers(-1, RECORDS, (N, 2))
        element, record = np.nonzero(node >= 0)[0], node[node >= 0]
        reach = scipy.sparse.coo_array((np.ones(len(record)), (record, element)), shape=(RECORDS, N)).toarray()
        for program, dtype in VARIANTS:
            u, gain, total = draw(RECORDS, 2), draw(N), draw(RECORDS, 2, dtype=dtype)
            expected = total + (reach @ gain)[:, None] * u**2
            program["spread"](gain=gain, u=u, node=node, total=total)
            assert_array_equal(total, expected)
            seed = draw(RECORDS, 2)
            bars = program["gather"](gain=gain, u=u, node=node, total_bar=seed, u_bar=np.zeros((RECORDS, 2), dtype))
            assert_array_equal(bars["gain_bar"], reach.T @ (seed * u**2).sum(axis=1))
            assert_array_equal(bars["u_bar"], 2 * (reach @ gain)[:, None] * u * seed)

    def test_an_array_may_be_both_read_and_changed(self):
        u, node = draw(RECORDS, 2), np.zeros((N, 2), int)
        expected = u[0] + 2 * N * u[0] ** 2
        PROGRAM["spread"](gain=np.ones(N), u=u, node=node, total=u)
        assert_array_equal(u[0], expected)

    def test_min_and_max_and_the_adjoint_of_what_is_beside_them(self):
        node = rng.integers(-1, RECORDS - 1, (N, 2))
        for program, dtype in VARIANTS:
            y, low, high = draw(N, 2), draw(RECORDS, 2, dtype=dtype), np.full((RECORDS, 2), -np.inf, dtype)
            y[np.nonzero(node >= 0)[0][3], 1] = np.nan
            least, greatest, sent = low.copy(), high.copy(), y[np.nonzero(node >= 0)[0]]
            with np.errstate(invalid="ignore"):
                np.minimum.at(least, node[node >= 0], sent)
                np.maximum.at(greatest, node[node >= 0], sent)
            program["bounds"](y=y, node=node, low=low, high=high)
            assert_array_equal(low, least)
            assert_array_equal(high, greatest)
            assert_array_equal(program["beside"](y=y, gain_bar=np.ones(N))["y_bar"], y[:, ::-1])

    def test_a_bound_list_serves_any_number_of_elements(self):
        owners, entries, u = rng.integers(0, 9, 20), rng.integers(0, RECORDS, (20, 2)), draw(RECORDS, 2)
        listed = PROGRAM["listed"].bind(extra=(owners, entries))
        for n in (9, N, 10):
            expected = np.zeros((n, 2))
            np.add.at(expected, owners, u[entries[:, 0]] - u[entries[:, 1]])
            assert_array_equal(listed(u=u, y=draw(n, 2))["y"], expected)
        assert_array_equal(PROGRAM["listed"](u=u, y=draw(N, 2), extra=(owners[:0], entries[:0]))["y"], 0)

    def test_bound_arguments_are_copies_and_stay_checked(self):
        place, y = rng.permutation(N), draw(N, 2)
        put, kept = PROGRAM["put"].bind(place=place), place.copy()
        place[:] = 10**6
        for _ in range(2):
            assert_array_equal(put(y=y, own=np.zeros((N, 2)))["own"][kept], y)
            with self.assertRaisesRegex(IndexError, f"'own' has {N - 1} records"):
                put(y=y, own=np.zeros((N - 1, 2)))

    def test_python_threads_share_a_kernel(self):
        cases = [dense_arguments() for _ in range(40)]
        with ThreadPoolExecutor(4) as pool:
            for given, got in zip(cases, pool.map(lambda given: PROGRAM["dense"](**given), cases), strict=True):
                assert_array_equal(got["y"], dense(**given))

    def test_the_same_bits_on_any_threads_and_after_a_fork(self):
        code = f"""if True:
            import os, numpy as np, tensorgen
            spread, rng = tensorgen.compile({str(FILE)!r})["spread"], np.random.default_rng(2)
            node = np.arange(2000)[:, None] // 3 + rng.integers(0, 9, (2000, 2))
            given = dict(gain=rng.random(2000), u=rng.random((700, 2)), node=node)
            run = lambda: spread(**given, total=np.zeros((700, 2)))["total"].tobytes().hex()
            first = run()
            if os.fork() == 0:
                os._exit(run() != first)
            print(os.wait()[1], first)"""
        one, three = (output_of(python(code, OMP_NUM_THREADS=threads)) for threads in "13")
        self.assertTrue(one.startswith("0 ") and one == three)

    def test_a_kernel_describes_itself(self):
        bar = PROGRAM["gather"].arguments["u_bar"]
        self.assertEqual(bar, tensorgen.Argument("u_bar", "pool", "increment", (2,), "u"))
        self.assertEqual(repr(PROGRAM["put"]), "<kernel put(read batched y[2]; write pool own[2]; read map place)>")
        self.assertIn("spread", PROGRAM.report)


class Refusals(unittest.TestCase):
    def test_bad_arguments_change_nothing_and_leave_the_kernel_whole(self):
        node, frozen = rng.integers(0, RECORDS, (N, 2)), draw(RECORDS, 2)
        frozen.flags.writeable = False
        good = {"gain": draw(N), "u": draw(RECORDS, 2), "node": node, "total": draw(RECORDS, 2)}
        before = good["total"].copy()

        def with_record(record, dtype=np.int64):
            changed = node.astype(dtype)
            changed[7, 1] = record
            return changed

        for name, value, exception, message in [
            ("gain", draw(N, 1), ValueError, r"'gain' must have the shape \(elements,\), not \(45, 1\)"),
            ("gain", 1.0, ValueError, r"not \(\)"),
            ("gain", np.zeros((1,) * 32), ValueError, r"not \(1, 1, "),
            ("gain", draw(N - 1), ValueError, "'node' has 45 elements, but 'gain' has 44"),
            ("gain", np.broadcast_to(np.int8(1), 2**60), ValueError, "more than 2147483647 elements"),
            ("gain", draw(N) * 1j, TypeError, "not complex128"),
            ("gain", draw(N, dtype=np.float16), TypeError, "not float16"),
            ("gain", [None] * N, TypeError, "not object"),
            ("gain", ["1"] * N, TypeError, "not str"),
            ("gain", np.ma.masked_less(draw(N), 0), ValueError, "masked"),
            ("u", [[1, 2], [3]], ValueError, "'u' is not an array"),
            ("u", draw(2, RECORDS), ValueError, r"shape \(records, 2\)"),
            ("u", draw(0, 2), IndexError, "'u' has 0 records"),
            ("node", node * 1.0, TypeError, "must hold integers, not float64"),
            ("node", with_record(RECORDS), IndexError, "'node' names record 13 in row 7, but 'u' has 13 records"),
            ("node", with_record(-2), IndexError, "record -2 in row 7"),
            ("node", with_record(2**32), IndexError, "record 4294967296 in row 7"),
            ("node", with_record(2**64 - 1, np.uint64), IndexError, "in row 7"),
            ("total", draw(3, 2), IndexError, "'total' has 3 records"),
            ("total", draw(RECORDS, 2, dtype=np.float32), TypeError, "must hold float64, not float32"),
            ("total", before.tolist(), TypeError, "must be a NumPy array"),
            ("total", frozen, ValueError, "writable"),
            ("totals", before, TypeError, "no argument 'totals'; it has gain, u, node, total"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(exception, message):
                PROGRAM["spread"](**{**good, name: value})
        for name in good:
            with self.assertRaisesRegex(TypeError, f"'{name}' is missing"):
                PROGRAM["spread"](**{key: value for key, value in good.items() if key != name})
        assert_array_equal(good["total"], before)
        np.add.at(before, node, good["gain"][:, None, None] * good["u"][node] ** 2)
        assert_array_equal(PROGRAM["spread"](**good)["total"], before)

    def test_other_misuses(self):
        y, u, both, dense_matrix = draw(2, 2), draw(3, 2), draw(3, 2), np.ones((2, 2, 2))
        put, listed = PROGRAM["put"], PROGRAM["listed"]
        for call, exception, message in [
            (lambda: put(y=y, own=u, place=[1, 1]), ValueError, "both reach record 1 of own"),
            (lambda: SINGLE["put"](y=y, own=u, place=[0, 1]), TypeError, "must hold float32"),
            (lambda: PROGRAM["sparse"](thin=dense_matrix, y=y), ValueError, "entry 2 must be 0, and is 1 in row 0"),
            (lambda: PROGRAM["bounds"](y=y, node=[[0, 1]] * 2, low=both, high=both[::-1]), ValueError, "share memory"),
            (lambda: listed(u=u, y=y, extra=[[0, 1]]), TypeError, r"the pair \(owners, entries\)"),
            (lambda: listed(u=u, y=y, extra=([2], [[0, 1]])), IndexError, "owner 2, but there are 2 elements"),
            (lambda: listed(u=u, y=y, extra=([-1], [[0, 1]])), IndexError, "owner -1"),
            (lambda: listed(u=u, y=y, extra=([0.5], [[0, 1]])), TypeError, "integers as its owners"),
            (lambda: listed(u=u, y=y, extra=([0, 1], [[0, 1]])), ValueError, "an owner for each entry"),
            (lambda: listed(u=u, y=y, extra=([0], [[0, 3]])), IndexError, "'u' has 3 records"),
            (lambda: listed(u=u, extra=([0], [[0, 1]])), TypeError, "how many elements"),
            (lambda: put.bind(own=u), TypeError, "cannot be bound"),
            (lambda: put.bind(y=y)(y=y), TypeError, "'y' is bound already"),
            (lambda: pickle.dumps(put), TypeError, "cannot be copied or pickled"),
            (lambda: PROGRAM["absent"], KeyError, "the program has dense, "),
        ]:
            with self.subTest(message), self.assertRaisesRegex(exception, message):
                call()
        assert_array_equal(PROGRAM["sparse"](thin=np.triu(dense_matrix), y=y.copy())["y"], y @ [[1, 0], [1, 1]])

    def test_bad_programs_and_options(self):
        for source, options, message in [
            ("batched x;\nkernel k(write x) { x = z; }", {}, r"(?s)^<text>:2:25: error: .*x = z; }\n +\^"),
            ("", {}, "has no kernel"),
            (SCALE + "\0 oops", {}, "NUL"),
            ("absent.tg", {}, "cannot read absent.tg"),
            (SCALE, {"params": {"b": 1}}, "no param named 'b'"),
            (SCALE, {"params": {"a": np.nan}}, "finite"),
            (SCALE, {"backend": "cuda"}, "choose simd or reference"),
            (SCALE, {"arch": "z80"}, "unknown architecture"),
            (SCALE, {"precision": "half"}, "unknown precision"),
            (SCALE, {"only": ["k", "other"]}, "'other', which the program lacks"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(tensorgen.CompileError, message):
                tensorgen.compile(source, **options)

    def test_no_compiler_and_no_cache(self):
        for compiler, message in [("./absent", "name one in CC"), ("cc -fno-such-flag", "(?s)failed:.*no-such-flag")]:
            with mock.patch.dict(os.environ, CC=compiler), self.assertRaisesRegex(tensorgen.BuildError, message):
                tensorgen.compile(SCALE)
        Path("plain").write_text("kept")
        with self.assertRaisesRegex(tensorgen.BuildError, "TENSORGEN_CACHE"):
            tensorgen.compile(SCALE, cache="plain")


class Cache(unittest.TestCase):
    def test_the_key_follows_all_that_changes_the_code(self):
        text = 'include "part.tg"; const c[1] = file "c.txt"; kernel k(readwrite x) { x = a * b * c[0] * x; }'
        paths = []

        def factor(source=text, **options):
            program = tensorgen.compile(source, arch="portable", **options)
            paths.append(program.path)
            return program["k"](x=np.ones(1))["x"][0]

        Path("part.tg").write_text("param a = 2; def b = 3; batched x;")
        Path("c.txt").write_text("5")
        self.assertEqual(factor(), 30)
        built = paths[0].stat().st_ino
        self.assertEqual(factor("# A comment.\n" + text), 30)
        self.assertEqual((paths.pop(), paths[0].stat().st_ino), (paths[0], built))
        self.assertEqual(factor(params={"a": 1}), 15)
        Path("c.txt").write_text("7")
        self.assertEqual(factor(), 42)
        Path("part.tg").write_text("param a = 2; def b = 1; batched x;")
        self.assertEqual(factor(), 14)
        with mock.patch.dict(os.environ, CC="cc -g"):
            self.assertEqual(factor(), 14)
        self.assertEqual(len(set(paths)), 5)

    def test_processes_compile_once_and_mend_a_damaged_entry(self):
        compiler = Path("counting-cc").absolute()
        compiler.write_text('#!/bin/sh\ncase "$*" in *-shared*) echo >>builds;; esac\nexec cc "$@"\n')
        compiler.chmod(0o700)
        code = f"import numpy, tensorgen as t; print(t.compile({SCALE!r}, arch='portable')['k'](x=numpy.ones(1))['x'])"
        settings = {"CC": "./counting-cc", "TENSORGEN_CACHE": "shared cache/deep"}
        self.assertEqual([output_of(p) for p in [python(code, **settings) for _ in range(4)]], ["[2.]\n"] * 4)
        self.assertEqual(Path("builds").read_text(), "\n")
        (entry,) = (path for path in Path("shared cache/deep").iterdir() if path.suffix != ".lock")
        os.truncate(entry, 5000)
        self.assertEqual(output_of(python(code, **settings)), "[2.]\n")
        self.assertEqual(Path("builds").read_text(), "\n\n")


class Examples(unittest.TestCase):
    def test_assembly_gives_the_five_point_stencil_and_converges(self):
        kernel = tensorgen.compile(assemble.POISSON)["assemble"]
        position, corner, inside = assemble.square(6)
        matrix, slot = assemble.empty_matrix(corner, len(position))
        load = np.zeros(len(position))
        kernel(position=position, force=load + 1, corner=corner, slot=slot, entries=matrix.data, load=load)
        line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(5, 5))
        assert_allclose(matrix[inside][:, inside].toarray(), scipy.sparse.kronsum(line, line).toarray(), atol=1e-13)
        self.assertAlmostEqual(load.sum(), 4)
        self.assertAlmostEqual(assemble.largest_error(kernel, 16) / assemble.largest_error(kernel, 32), 4, delta=0.1)

    def test_the_soap_film_converges_to_scherks_surface(self):
        film = tensorgen.compile(soap_film.FILM)
        coarse, fine = (soap_film.largest_error(film, cells) for cells in (16, 32))
        self.assertLess(fine, 1e-3)
        self.assertAlmostEqual(coarse / fine, 4, delta=0.5)


unittest.main()
