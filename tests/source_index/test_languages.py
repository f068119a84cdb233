"""Each test gives a small project, and every import, call and base that must be found in it."""

import pytest


@pytest.fixture
def check(project):
    def check(files, expected):
        coverage = project.ingest(files).root.coverage
        assert coverage.partial == 0
        wanted = sorted(filter(None, map(str.strip, expected.splitlines())))
        assert project.edges("imports", "calls", "inherits") == wanted

    return check


def test_python(check):
    check(
        """
        === src/shop/__init__.py
        from .pool import pool, Pool as Exported
        === src/shop/pool.py
        class Base:
            def close(self): ...
        class Pool(Base):
            @classmethod
            def open(cls) -> "Pool":
                return cls()
            def close(self):
                super().close()
        def pool(): ...
        === src/shop/cart.py
        import json
        from .pool import Pool
        class Cart:
            def __init__(self, pool: Pool | None):
                self.pool = pool
            def pay(self):
                self.pool.close()
                json.dumps(1)
        === tests/test_it.py
        import shop.cart
        from shop import Exported, pool
        def test():
            shop.cart.Cart(None).pay()
            opened = Exported.open()
            opened.close()
            pool()
        """,
        """
        src/shop/__init__.py imports src/shop/pool.py
        src/shop/cart.py imports src/shop/pool.py
        src/shop/cart.py::Cart.pay calls src/shop/pool.py::Pool.close
        src/shop/pool.py::Pool inherits src/shop/pool.py::Base
        src/shop/pool.py::Pool.close calls src/shop/pool.py::Base.close
        src/shop/pool.py::Pool.open calls src/shop/pool.py::Pool
        tests/test_it.py imports src/shop/__init__.py
        tests/test_it.py imports src/shop/cart.py
        tests/test_it.py::test calls src/shop/cart.py::Cart
        tests/test_it.py::test calls src/shop/cart.py::Cart.pay
        tests/test_it.py::test calls src/shop/pool.py::Pool.open
        tests/test_it.py::test calls src/shop/pool.py::Pool.close
        tests/test_it.py::test calls src/shop/pool.py::pool
        """,
    )


def test_a_name_alone_is_never_enough(check, project):
    check(
        """
        === a.py
        def close(): ...
        class Pool:
            def drain(self): ...
            def open(self):
                open("file")
        def shadowed(close, things):
            close()
            things.drain()
            [drain() for drain in things]
        def rebound():
            for close in []:
                close()
        === b.py
        def never_imported():
            close()
        """,
        "",
    )
    assert [(gap.line, gap.name) for gap in project.store.gaps(kind="call").results] == [
        (7, "close"),
        (8, "things.drain"),
        (9, "drain"),
        (12, "close"),
    ]


def test_circles_of_imports_and_bases_end(check):
    check(
        """
        === a.py
        from b import *
        from b import loop
        class A(B):
            def f(self): self.missing(), g(), loop()
        === b.py
        from a import *
        from a import loop
        class B(A): ...
        def g(): A()
        """,
        """
        a.py imports b.py
        b.py imports a.py
        a.py::A inherits b.py::B
        b.py::B inherits a.py::A
        a.py::A.f calls b.py::g
        b.py::g calls a.py::A
        """,
    )


def test_javascript(check):
    check(
        """
        === lib/index.js
        export * from "./price.js";
        export { default as Cart } from "./cart";
        === lib/price.js
        export const round = (n) => Math.round(n);
        export const tax = { rate() { return round(this.base()); }, base: () => 1 };
        === lib/cart.js
        export default class Cart { total() { return this.#sum(); } #sum() {} }
        === old/route.js
        module.exports = Route;
        function Route() {}
        Route.prototype.match = function () { this.test(); };
        Route.prototype.test = function () {};
        === old/util.cjs
        exports.escape = function (text) {};
        === app.jsx
        import { Cart, tax } from "./lib";
        import React from "react";
        const Route = require("./old/route");
        const { escape: safe } = require("./old/util.cjs");
        const Row = React.memo(() => <b>{safe("")}</b>);
        export function App({ round }) {
          new Cart().total(), tax.rate(), round();
          new Route().match();
          return <Row />;
        }
        """,
        """
        app.jsx imports lib/index.js
        app.jsx imports old/route.js
        app.jsx imports old/util.cjs
        lib/index.js imports lib/cart.js
        lib/index.js imports lib/price.js
        app.jsx::App calls app.jsx::Row
        app.jsx::App calls lib/cart.js::Cart
        app.jsx::App calls lib/cart.js::Cart.total
        app.jsx::App calls lib/price.js::tax.rate
        app.jsx::App calls old/route.js::Route
        app.jsx::App calls old/route.js::Route.match
        app.jsx::Row calls old/util.cjs::escape
        lib/cart.js::Cart.total calls lib/cart.js::Cart.#sum
        lib/price.js::tax.rate calls lib/price.js::round
        lib/price.js::tax.rate calls lib/price.js::tax.base
        old/route.js::Route.match calls old/route.js::Route.test
        """,
    )


def test_typescript(check):
    check(
        """
        === tsconfig.json
        { // Comments and trailing commas are allowed.
          "compilerOptions": { "paths": { "@/*": ["./src/*"], }, }, }
        === packages/log/package.json
        { "name": "@shop/log", "main": "dist/index.js" }
        === packages/log/src/index.ts
        export function log(): void {}
        === src/repo.ts
        export interface Repo { save(): void }
        export class Sql implements Repo { save() {} }
        export async function connect(): Promise<Sql> { return new Sql(); }
        === src/page.tsx
        import * as db from "./repo.js";
        import type { Repo } from "@/repo";
        import { log } from "@shop/log";
        export class Page {
          constructor(private repo: Repo) {}
          submit = async () => { this.repo.save(); (await db.connect()).save(); log(); };
        }
        """,
        """
        src/page.tsx imports packages/log/src/index.ts
        src/page.tsx imports src/repo.ts
        src/page.tsx::Page.submit calls packages/log/src/index.ts::log
        src/page.tsx::Page.submit calls src/repo.ts::Repo.save
        src/page.tsx::Page.submit calls src/repo.ts::Sql.save
        src/page.tsx::Page.submit calls src/repo.ts::connect
        src/repo.ts::Sql inherits src/repo.ts::Repo
        src/repo.ts::connect calls src/repo.ts::Sql
        """,
    )


def test_go(check):
    check(
        """
        === go.mod
        module example.com/shop/v2
        === pool/pool.go
        package pool
        type base struct{}
        type Pool struct { *base; next *Pool }
        func New() (*Pool, error) { return nil, nil }
        === pool/close.go
        package pool
        func (b *base) Log() {}
        func (p *Pool) Close() { p.Log(); p.next.Close() }
        === main.go
        package main
        import ("fmt"; db "example.com/shop/v2/pool")
        func main() {
            p, err := db.New()
            defer p.Close()
            fmt.Println(err.Error())
        }
        """,
        """
        main.go imports pool/close.go
        main.go imports pool/pool.go
        main.go::main calls pool/close.go::Pool.Close
        main.go::main calls pool/pool.go::New
        pool/close.go::Pool.Close calls pool/close.go::Pool.Close
        pool/close.go::Pool.Close calls pool/close.go::base.Log
        pool/pool.go::Pool inherits pool/pool.go::base
        """,
    )


def test_rust(check):
    check(
        """
        === Cargo.toml
        [package]
        name = "my-shop"
        === src/lib.rs
        pub mod pool;
        pub trait Close { fn close(&self) {} }
        === src/pool/mod.rs
        mod open;
        pub struct Pool { size: usize }
        impl crate::Close for Pool {}
        impl Pool { pub fn size(&self) -> usize { self.size } }
        === src/pool/open.rs
        use super::Pool;
        impl Pool {
            pub fn open() -> Result<Self, ()> { Self::check(); todo!() }
            fn check() {}
        }
        === src/main.rs
        use my_shop::{pool::{self, Pool as P}, Close};
        fn main() { let p = P::open().unwrap(); p.close(); }
        fn size() -> Option<usize> { pool::Pool::open().size(); None }
        mod tests { use super::*; fn t() { main(); P::open()?.size(); } }
        """,
        """
        src/lib.rs imports src/pool/mod.rs
        src/main.rs imports src/lib.rs
        src/main.rs imports src/pool/mod.rs
        src/pool/mod.rs imports src/pool/open.rs
        src/pool/open.rs imports src/pool/mod.rs
        src/pool/mod.rs::Pool inherits src/lib.rs::Close
        src/main.rs::main calls src/lib.rs::Close.close
        src/main.rs::main calls src/pool/open.rs::Pool.open
        src/main.rs::size calls src/pool/open.rs::Pool.open
        src/main.rs::tests.t calls src/main.rs::main
        src/main.rs::tests.t calls src/pool/mod.rs::Pool.size
        src/main.rs::tests.t calls src/pool/open.rs::Pool.open
        src/pool/open.rs::Pool.open calls src/pool/open.rs::Pool.check
        """,
    )


def test_java(check):
    check(
        """
        === db/Pool.java
        package shop.db;
        public class Pool extends Base {
            int size;
            public Pool() {}
            public static Pool open() { return new Pool(); }
            public int size() { return size; }
            public void take() { take(size()); log(); }
            public void take(int count) {}
        }
        === db/Base.java
        package shop.db;
        class Base { void log() {} }
        === App.java
        package shop;
        import java.util.List;
        import shop.db.Pool;
        import static shop.db.Pool.open;
        class App {
            private Pool pool;
            void run(List<Pool> pools) {
                pools.size();
                var other = open();
                other.take();
                for (Pool each : pools) each.take(1);
            }
            int count() { return this.pool.size(); }
        }
        """,
        """
        App.java imports db/Pool.java
        App.java::App.count calls db/Pool.java::Pool.size
        App.java::App.run calls db/Pool.java::Pool.open
        App.java::App.run calls db/Pool.java::Pool.take
        App.java::App.run calls db/Pool.java::Pool.take~2
        db/Pool.java::Pool inherits db/Base.java::Base
        db/Pool.java::Pool.open calls db/Pool.java::Pool
        db/Pool.java::Pool.take calls db/Base.java::Base.log
        db/Pool.java::Pool.take calls db/Pool.java::Pool.size
        db/Pool.java::Pool.take calls db/Pool.java::Pool.take~2
        """,
    )


def test_c(check):
    check(
        """
        === include/pool.h
        #define TWICE(x) ((x) * 2)
        typedef struct { void (*drop)(void); } pool;
        pool *pool_open(void);
        === src/pool.c
        #include "pool.h"
        static int size(void) { return TWICE(1); }
        static void drop(void) {}
        pool *pool_open(void) { size(); return 0; }
        === src/main.c
        #include <stdio.h>
        #include <pool.h>
        static int size(void) { return 0; }
        int main(void) { pool *p = pool_open(); p->drop(); drop(); return printf("%d", size()); }
        """,
        """
        src/main.c imports include/pool.h
        src/pool.c imports include/pool.h
        src/main.c::main calls src/main.c::size
        src/main.c::main calls src/pool.c::pool_open
        src/pool.c::pool_open calls src/pool.c::size
        src/pool.c::size calls include/pool.h::TWICE
        """,
    )


def test_cpp(check):
    check(
        """
        === pool.h
        namespace shop::db {
        struct Closer { virtual void close() = 0; };
        class SHOP_EXPORT Pool : public Closer {
         public:
          ~Pool() {}
          Pool& take();
          template <class T> T as() { return T(); }
         private:
          Closer* next_;
        };
        inline void log() {}
        }
        === pool.cc
        #include "pool.h"
        shop::db::Pool& shop::db::Pool::take() { log(); next_->close(); return *this; }
        === main.cpp
        #include <memory>
        #include "pool.h"
        using namespace shop;
        TEST(Pool, Takes) { auto pool = std::make_unique<db::Pool>(); pool->take().as<int>(); }
        int main() { db::Pool pool; pool.close(); }
        """,
        """
        main.cpp imports pool.h
        pool.cc imports pool.h
        main.cpp::TEST(Pool, Takes) calls pool.cc::shop.db.Pool.take
        main.cpp::TEST(Pool, Takes) calls pool.h::shop.db.Pool
        main.cpp::TEST(Pool, Takes) calls pool.h::shop.db.Pool.as
        main.cpp::main calls pool.h::shop.db.Closer.close
        pool.cc::shop.db.Pool.take calls pool.h::shop.db.Closer.close
        pool.cc::shop.db.Pool.take calls pool.h::shop.db.log
        pool.h::shop.db.Pool inherits pool.h::shop.db.Closer
        """,
    )


@pytest.mark.parametrize(
    ("path", "source", "name", "kind", "lines"),
    [
        ("a.py", "x = 1\n# Why.\n@cache\nasync def f():\n    pass\n\n", "f", "function", (3, 5)),
        ("a.ts", "x;\n/** Why. */\nexport const f =\n  () => 1;\n", "f", "function", (3, 4)),
        ("a.rs", "use a;\n/// Why.\n#[derive(A)]\nenum E {\n}\n", "E", "enum", (3, 5)),
        ("a.go", "package a\n// Why.\nfunc (s *S[T]) F() {\n}\n", "S.F", "method", (3, 4)),
        ("A.java", "package a;\n// Why.\n@A\nrecord R(int a) {}\n", "R", "class", (3, 4)),
        ("a.hpp", "int x;\n// Why.\ntemplate <class T>\nT* f() {}\n", "f", "function", (3, 4)),
        ("a.c", "int x;\n// Why.\nint (*f(void))(int)\n{}\n", "f", "function", (3, 4)),
    ],
)
def test_a_definition_has_its_decorators_and_shows_its_comment(
    project, path, source, name, kind, lines
):
    project.ingest({path: source})
    entry = project.show(f"{path}::{name}")
    assert (entry.fields["kind"], entry.fields["start_line"], entry.fields["end_line"]) == (
        kind,
        *lines,
    )
    assert entry.body == source.partition("\n")[2].rstrip()
