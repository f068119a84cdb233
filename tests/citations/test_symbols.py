import pytest

from gitmem.citations.lexing.languages import language_of
from gitmem.citations.source_file import SourceFile

# `¶` stands for a line end.
CASES = {
    "a.py": (
        "LIMIT: int = 3¶class Cart:¶  size = 1¶  @property¶  async def total(self):¶"
        "    x = 1¶    def inner(): ...¶if X:¶  def late():¶    '''def not_this(): ...'''",
        "LIMIT 1-1, Cart 2-7, Cart.size 3-3, Cart.total 4-7, Cart.total.inner 7-7, late 9-10",
    ),
    "a.js": (
        "export const LIMIT = 3¶export default async function load(a) {¶  const x = {}¶}¶"
        "Cart.prototype.add = function () {}¶const api = {¶  get: (a) => a,¶  put(a) {},¶}¶"
        "class B extends C {¶  static #n = 1¶  get size() { if (a) {} }¶}",
        "LIMIT 1-1, load 2-4, Cart.add 5-5, api 6-9, api.get 7-7, api.put 8-8, B 10-13,"
        " B.#n 11-11, B.size 12-12",
    ),
    "a.ts": (
        "export type Id<T = 1> = string¶interface A { b: 1 }¶@Component({})¶class B<T> {¶"
        "  f(a: 1): void¶  f<U, V>(a: U): { b: 1 } {¶  }¶}¶const g = <T>(a: T): T => a;",
        "Id 1-1, A 2-2, A.b 2-2, B 3-8, B.f 6-7, g 9-9",
    ),
    "a.go": (
        "package a¶const (¶  Limit int = 3¶)¶type Cart[T any] struct {¶  n int¶}¶"
        "func (c *Cart[T]) Total() (int, error) {¶  if x := f(); x {¶  }¶}¶func New() {}",
        "Limit 3-3, Cart 5-7, Cart.Total 8-11, New 12-12",
    ),
    "a.rs": (
        "pub const LIMIT: u8 = 3;¶#[derive(Debug)]¶pub struct Cart<'a> { n: &'a u8 }¶"
        "impl<'a> Show for Cart<'a> {¶  fn show<T: Into<u8>>(&self) -> u8 {¶  1 }¶}",
        "LIMIT 1-1, Cart 2-3, Cart.show 5-6",
    ),
    "A.java": (
        "public class A<T> extends B {¶  static final int[] LIMITS = {1};¶  @Override¶"
        "  public Map<K, V> all(int a) throws X, Y {¶    for (;;) {}¶  }¶}",
        "A 1-7, A.LIMITS 2-2, A.all 3-6",
    ),
    "I.java": ("interface I {¶  int[] f(int a);¶  static { a.g(1); }¶}", "I 1-4, I.f 2-2"),
    "a.ini": ("[db]¶pool = 2¶[web]", "db 1-2, db.pool 2-2, web 3-3"),
    "a.cpp": (
        "#define LIMIT 3¶int declared(void);¶namespace shop {¶template <class T>¶"
        "const T&¶Cart::at(int i) const¶{¶}¶}¶typedef struct { int a; } pair;¶"
        "struct node *make() {}",
        "LIMIT 1-1, shop 3-9, shop.Cart.at 4-8, pair 10-10, make 11-11",
    ),
    "a.rb": ("class Cart¶  def self.total¶    1¶  end¶end", "Cart 1-5, Cart.total 2-4"),
    "a.sh": ("deploy() {¶  rsync a b¶}¶deploy", "deploy 1-3"),
    "a.yml": ("db:¶  hosts:¶  - a¶  port: 1¶web: 2", "db 1-4, db.hosts 2-3, db.port 4-4, web 5-5"),
    "a.toml": ("[tool.x]¶a = [¶ 1,¶]¶b = 2", "tool.x 1-5, tool.x.a 2-4, tool.x.b 5-5"),
    "a.json": ('{¶"scripts": {¶"test:all": "x"¶}¶}', "scripts 2-4, scripts.test:all 3-3"),
    "a.md": ("# A¶```¶# no¶```¶## Set up¶text¶# B", "A 1-6, A.Set up 5-6, B 7-7"),
    "script": ("#!/usr/bin/env python3¶x = 1", "x 2-2"),
}


@pytest.mark.parametrize("path", CASES)
def test_each_definition_has_its_name_and_lines(path):
    text, expected = CASES[path]
    file = SourceFile(path, text.replace("¶", "\n").encode())
    reading = file.lexed(language_of(path, file.text))
    found = ["{} {}-{}".format(one.name, *reading.lines_of(one)) for one in reading.symbols]
    assert ", ".join(found) == expected
