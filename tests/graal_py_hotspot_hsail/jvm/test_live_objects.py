"""`launch` with JPype's objects. A JVM cannot be stopped, so the script gets its own process."""

import subprocess
import sys

from tests.support.command_line import environment
from tests.support.java import java_classes

SOURCE = """public class Account {
    public static double rate = 1;
    private double balance;
    public Account partner;

    public Account(double balance) { this.balance = balance; }

    public double balance() { return balance; }

    static void run(double[] total, java.util.List<Account> all, Account account) {
        account.balance *= rate;
        account.partner = all.get(0);
        if (account == all.get(1)) total[0] = account.balance;
        if (account.balance < 0) throw new IllegalStateException("overdrawn");
    }
}
"""

SCRIPT = """
import sys
import jpype, numpy as np, pytest
import graal_py

classes, device = sys.argv[1:]
jpype.startJVM("-Xmx128m", classpath=[classes])
Account = jpype.JClass("Account")
accounts, total = [Account(10), Account(20)], np.zeros(1)
listed = jpype.JClass("java.util.ArrayList")(accounts)
kernel = graal_py.compile(f"{classes}/Account.class")

Account.rate = 1.5
report = kernel.launch(accounts, total, listed, device=device)
assert [account.balance() for account in accounts] == [15, 30] and total[0] == 30
assert accounts[1].partner.equals(accounts[0]) and report.kernel_seconds > 0

Account.rate, java_total = -1, jpype.JDouble[1]
with pytest.raises(graal_py.JavaException) as caught:
    kernel.launch(Account[:](accounts), java_total, listed, device=device)
error = caught.value
assert (error.class_name, error.message) == ("java.lang.IllegalStateException", "overdrawn")
assert (error.work_item, error.stack_trace[0].line, java_total[0]) == (0, 14, -30)
assert isinstance(error.__cause__, jpype.JClass("java.lang.IllegalStateException"))

with pytest.raises(TypeError, match="cannot take a Account"):
    kernel.launch(accounts, total, accounts[0], device=device)
for wrong in ({"heap_size": 0}, {"trace": 2}):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        kernel.launch(accounts, total, listed, device=device, **wrong)
"""


def test_a_script_passes_its_jvm_s_objects(device):
    command = [sys.executable, "-c", SCRIPT, java_classes(SOURCE), device]
    subprocess.run(command, env=environment(), timeout=600, check=True)
