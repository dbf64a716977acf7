<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>lib</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <scope>runtime</scope>
    </dependencySet>
  </dependencySets>
</assembly>
