"""What the tracer of Maven and Gradle records, as shown by the test classes that a later change selects."""

import re
import zipfile

from native_kit import GRADLE_FILES, MAVEN_REPOSITORY, NO_LEARNING
from runner_kit import needs_all_runners
from runner_samples import MVN, POM, java
from test_own_commands import set_up

pytestmark = needs_all_runners

SETTINGS = NO_LEARNING | {".gitignore": "target\nbuild\n.gradle\n"}
MAIN = "src/main/java/shop/"
SHOP = {
    f"{MAIN}Prices.java": """package shop;

import static shop.Limits.MOST;

public class Prices {
  public int tax(int price) {
    return price * 2;
  }

  public int discount(int price) {
    switch (price) {
      case 0: case 1: case 2:
        return new StringBuilder(price > 0 ? "a" : "").length();
      default:
        return Math.min(MOST, price - 1);
    }
  }
}
""",
    f"{MAIN}Limits.java": "package shop;\n\npublic class Limits {\n  public static final int MOST = 100;\n}\n",
    f"{MAIN}Table.java": """package shop;

public class Table {
  public static final int SIZE = shop.resources.Rows.count();
}
""",
    f"{MAIN}resources/Rows.java": """package shop.resources;

public class Rows {
  public static int count() {
    return 7;
  }
}
""",
}
READ = 'getClass().getResourceAsStream("/names.txt").close();'
SERVE = """try (var server = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress())) {
  new java.net.Socket(server.getInetAddress(), server.getLocalPort()).close();
}"""
BODIES = {
    "Tax": "new Prices().tax(1);",
    "Discount": "new Prices().discount(1);",
    "Limit": "int most = Limits.MOST;",
    "Table": "int size = Table.SIZE;",
    "TableAgain": "int size = Table.SIZE;",
    "Data": READ,
    "Child": 'new ProcessBuilder("true").start().waitFor();',
    "Server": SERVE,
}


def classes(bodies, **options):
    files = {}
    for name, body in bodies.items():
        files |= java("shop", f"{name}Test", f"@Test public void works() throws Exception {{\n{body}\n}}", **options)
    return files


def selected_after(project, profile, path, old, new):
    text = (project.root / path).read_text()
    assert old in text
    project.write({path: text.replace(old, new)})
    # A subset rests on the same traces as a run, and starts no JVM.
    listed = project.subset(project.start(suite=profile), "--confidence", "90%", "src/test/java", profile=profile)
    project.write({path: text})
    return set(re.findall(r"shop\.(\w+)Test", " ".join(listed["tests"])))


def test_maven_selects_the_classes_that_an_edit_can_affect_and_leaves_jacoco_alone(project):
    agent = zipfile.ZipFile("/usr/share/java/org.jacoco.agent.jar").extract("jacocoagent.jar", project.scratch)
    line = f"<argLine>-javaagent:{agent}=destfile=target/jacoco.exec,append=false,includes=shop.*,sessionid=s</argLine>"
    files = SHOP | classes(BODIES) | {"pom.xml": POM.replace("<properties>", "<properties>" + line)}
    set_up(project, "maven", SETTINGS | files | {"src/test/resources/names.txt": "a"}, MAVEN_REPOSITORY)

    def coverage():
        # The file starts with the times of the session.
        return (project.root / "target/jacoco.exec").read_bytes()[25:]

    def selected(*edit):
        return selected_after(project, "maven", *edit)

    assert "Recorded what 8 tests execute" in project.shell(f"smart-tests run maven -- {MVN}").stderr
    assert project.git("status", "--porcelain") == ""
    # What a child process does is not seen, so its test is selected for any edit.
    assert selected(f"{MAIN}Prices.java", "price * 2", "price * 3") == {"Tax", "Child"}
    assert selected(f"{MAIN}Limits.java", "100", "50") == {"Limit", "Tax", "Discount", "Child"}
    assert selected(f"{MAIN}resources/Rows.java", "7", "8") == {"Table", "TableAgain", "Child"}
    assert selected("src/test/resources/names.txt", "a", "b") == {"Data", "Child"}
    traced = coverage()
    (project.root / "target/jacoco.exec").unlink()
    project.shell(MVN)
    assert b"shop/Prices" in traced and coverage() == traced


def test_gradle_follows_junit_4_into_the_jar_of_another_module(project):
    bodies = {name: BODIES[name] for name in ("Tax", "Discount", "Data")}
    files = classes(bodies, kind="public class", junit="org.junit.*")
    files |= java(
        "shop",
        "SetUpTest",
        "@BeforeClass public static void start() { new Prices().tax(1); } @Test public void works() {}",
        kind="public class",
        junit="org.junit.*",
    )
    files |= {f"core/{name}": text for name, text in SHOP.items()}
    files |= {"core/build.gradle": "plugins { id 'java' }\nsourceSets.main.resources.srcDir 'src/fixtures/resources'"}
    files |= {"core/src/fixtures/resources/names.txt": "a", "settings.gradle": "include 'core'"}
    files[
        "build.gradle"
    ] = """plugins { id 'java' }
dependencies {
  testImplementation project(':core'), files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar')
}
test { jvmArgs = ['-Xss2m']; maxParallelForks = 2 }
"""
    set_up(project, "gradle", SETTINGS | GRADLE_FILES | files)
    command = "gradle --offline --configuration-cache test"
    assert "Recorded what 4 tests execute" in project.shell(f"smart-tests run gradle -- {command}").stderr
    assert selected_after(project, "gradle", f"core/{MAIN}Prices.java", "* 2", "* 3") == {"Tax", "SetUp"}
    assert selected_after(project, "gradle", "core/src/fixtures/resources/names.txt", "a", "b") == {"Data"}


def test_the_tests_run_untraced_if_the_agent_cannot_be_compiled(project):
    # This script stands in for Maven.
    script = """echo "$*" > arguments; mkdir -p target/surefire-reports
        echo "<testsuite><testcase classname='a.ATest' name='t'/></testsuite>" > target/surefire-reports/TEST-A.xml"""
    project.commit(java("a", "ATest") | {"mvn": script, "jdk/bin/javac": "#!/bin/sh\necho too old >&2; exit 2"})
    done = project.shell("chmod +x jdk/bin/javac; JAVA_HOME=$PWD/jdk smart-tests run maven -- sh mvn test")
    assert "The tests are not traced" in done.stderr and "too old" in done.stderr and "1 passed" in done.stderr
    assert (project.root / "arguments").read_text() == "test\n"
