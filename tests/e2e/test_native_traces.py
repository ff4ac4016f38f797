"""What the tracers of RSpec and Go record, as shown by the tests that a later change selects."""

import json

from runner_kit import RUNNER_PATH, needs_all_runners
from test_own_commands import results

SETTINGS = {"smart-tests.toml": 'learning_runs = "0%"\n', ".gitignore": "coverage\n"}


class Suite:
    """Records the traces of a full run on the default branch, and then tries edits on a branch."""

    def __init__(self, project, profile, command, files):
        self.project, self.profile, self.command = project, profile, command
        project.env["PATH"] += ":" + RUNNER_PATH
        project.commit(SETTINGS | files)

    def run(self, options=""):
        return self.project.shell(f"smart-tests run {self.profile} {options} -- {self.command}")

    def selected_after(self, file, old, new):
        project = self.project
        project.git("checkout", "--quiet", "-B", "edit", "main")
        text = (project.root / file).read_text() if old else ""
        assert old in text
        project.commit({file: text.replace(old, new)})
        self.run("--confidence 90%")
        return {name for name in self.names if self.spelling.format(name) in results(project)}


RUBY = (
    {
        ".rspec": "--require spec_helper\n",
        "spec/spec_helper.rb": """if ENV['COVERAGE']
  require 'simplecov'
  SimpleCov.start { enable_coverage :branch }
end
require 'shop'
require_relative 'support/priced'
ENV['CURRENCY'] = 'EUR'
RSpec.configure do |config|
  config.before(:suite) { Shop.seed }
end
""",
        "spec/support/priced.rb": """RSpec.shared_examples 'priced' do
  it 'has a price' do
    expect(3).to be > 0
  end
end
""",
        "lib/shop.rb": """require 'shop/limits'
module Shop
  autoload :Table, 'shop/table'

  def self.tax(price)
    price * 2
  end

  def self.capped(price)
    [price, LIMIT].min
  end

  def self.seed
    'seed'
  end

  def self.row
    'row'
  end

  def self.unused
    'never'
  end
end
""",
        "lib/shop/limits.rb": "module Shop\n  LIMIT = 50\nend\n",
        "lib/shop/table.rb": "module Shop\n  Table = [Shop.row].freeze\nend\n",
        "data/prices.txt": "1\n",
    }
    | {
        f"spec/{name}_spec.rb": f"RSpec.describe '{name}' do\n  {body}\nend\n"
        for name, body in {
            "tax": "it('works') { Shop.tax(1) }",
            "again": "before(:context) { Shop.tax(1) }\n  it('works') { Shop::Table }",
            "capped": "it('works') { Shop.capped(1); Shop::Table }",
            "shared": "it_behaves_like 'priced'",
            "data": "it('works') { File.open('data/prices.txt', mode: 'r', &:read) }",
            "child": "it('works') { expect(`echo $RUBYOPT`.strip).to eq(''); expect($?).to be_success }",
            "mocks": "it('works') { expect(File).to receive(:read).once.and_return('x'); File.read('none') }",
        }.items()
    }
)


def rspec_suite(project):
    suite = Suite(project, "rspec", "rspec", RUBY)
    suite.names, suite.spelling = {"tax", "again", "capped", "shared", "data", "child", "mocks"}, "spec/{}_spec.rb"
    return suite


def test_rspec_selects_the_files_that_an_edit_can_affect(project):
    suite = rspec_suite(project)
    assert "Recorded what 7 tests execute" in suite.run().stderr
    assert suite.selected_after("lib/shop.rb", "* 2", "* 3") == {"tax", "again", "child"}
    assert suite.selected_after("data/prices.txt", "1", "2") == {"data", "child"}
    assert suite.selected_after("spec/support/priced.rb", "(3)", "(4)") == {"shared", "child"}
    assert "capped" in suite.selected_after("lib/shop/limits.rb", "50", "60")
    assert {"again", "capped"} <= suite.selected_after("lib/shop.rb", "'row'", "'line'")
    assert suite.selected_after("lib/shop.rb", "'seed'", "'sown'") == suite.names
    assert suite.selected_after("spec/spec_helper.rb", "EUR", "USD") == suite.names


def test_simplecov_measures_the_same_in_a_traced_run(project):
    def measured():
        (result,) = json.loads((project.root / "coverage/.resultset.json").read_text()).values()
        project.shell("rm -r coverage")
        return result["coverage"]

    suite = rspec_suite(project)
    project.env["COVERAGE"] = "1"
    project.shell("rspec")
    plain = measured()
    assert "Recorded what 7 tests execute" in suite.run().stderr
    assert measured() == plain and str(project.root / "lib/shop.rb") in plain
    assert suite.selected_after("lib/shop.rb", "* 2", "* 3") == {"tax", "again", "child"}


GO = {
    "go.mod": "module shop\n\ngo 1.19\n",
    "price/price.go": """package price

import _ "embed"

const (
    Small = iota
    Large
)

//go:embed motto.txt
var motto string

type Coin struct{ Value int }

func Tax(price int) int {
    return price * 2
}

func Discount(price int) int {
    steps := []func(){func() { price -= 1 }}
    steps[0]()
    return price
}

func Size() int { return Large }

func Seed() struct{ name string } {
    return struct{ name string }{"seed {"}
}

func Sweep() string {
    return `sweep }`
}
""",
    "price/motto.txt": "cheap\n",
    "price/price_test.go": """package price

import (
    "fmt"
    "os"
    "os/exec"
    "testing"
)

func TestTax(t *testing.T) {
    t.Parallel()
    t.Run("later", func(t *testing.T) {
        t.Parallel()
        Tax(1)
    })
}

func TestDiscount(*testing.T) { Discount(1) }

func TestSize(_ *testing.T) { Size() }

func TestCoin(t *testing.T) { t.Log(Coin{}) }

func TestData(t *testing.T) {
    if _, err := os.ReadFile("testdata/prices.txt"); err != nil {
        t.Fatal(err)
    }
}

func TestChild(t *testing.T) { exec.Command("true").Run() }

func Example() {
    fmt.Println(7)
    // Output: 7
}
""",
    "price/testdata/prices.txt": "1\n",
    "cart/cart_test.go": """package cart_test

import (
    "os"
    "shop/price"
    "testing"
)

func TestMain(m *testing.M) {
    price.Seed()
    code := m.Run()
    price.Sweep()
    os.Exit(code)
}

func TestCart(t *testing.T) { price.Tax(2) }

func TestEmpty(t *testing.T) {}

var _ = os.Setenv("CURRENCY", "EUR")
""",
}


def go_suite(project, command):
    suite = Suite(project, "go-test", command, GO)
    suite.names = {"Example"} | {f"Test{name}" for name in "Tax Discount Size Coin Data Child Cart Empty".split()}
    suite.spelling = "{}"
    return suite


@needs_all_runners
def test_go_selects_the_functions_that_an_edit_can_affect(project):
    suite = go_suite(project, "go test -count=1 ./...")
    assert "Recorded what 9 tests execute" in suite.run().stderr
    assert project.git("status", "--porcelain") == ""

    def selected(*edit):
        return {name.removeprefix("Test") for name in suite.selected_after(*edit)}

    code = "price/price.go"
    assert selected(code, "* 2", "* 3") == {"Tax", "Cart", "Child"}
    assert selected(code, "-= 1", "-= 2") == {"Discount", "Child"}
    assert selected(code, "Small = iota\n", "Small = iota\n    Medium\n") == {"Size", "Child"}
    with_method = selected(code, "func Size", 'func (Coin) String() string { return "" }\n\nfunc Size')
    assert "Coin" in with_method and "Data" not in with_method
    assert selected(code, "seed {", "sown {") == selected(code, "sweep }", "swept }") == {"Cart", "Empty", "Child"}
    assert selected("price/testdata/prices.txt", "1", "2") == {"Data", "Child"}
    assert "Example" in selected("price/price_test.go", "Output: 7", "Unordered output: 7")
    assert {"Cart", "Empty"} <= selected("cart/cart_test.go", "EUR", "USD")
    assert suite.selected_after("price/motto.txt", "cheap", "dear") == suite.names
    assert suite.selected_after("price/more.go", "", "package price\n\nfunc init() {}\n") == suite.names


@needs_all_runners
def test_go_is_not_traced_at_the_cost_of_its_coverage_or_its_cache(project):
    suite = go_suite(project, "go test -count=1 -coverprofile=coverage ./price")
    project.shell(suite.command)
    plain = (project.root / "coverage").read_text()
    assert "Recorded what" not in suite.run().stderr
    assert (project.root / "coverage").read_text() == plain
    # Go caches no result of a test that has read a file which is less than two seconds old.
    project.shell("find price -exec touch -d '1 minute ago' {} +")
    suite.command = "go test ./price"
    assert "Recorded what" not in suite.run().stderr
    assert "(cached)" in suite.run().stdout
